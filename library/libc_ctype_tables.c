// The tables that glibc's <ctype.h> macros leave in a file that was preprocessed elsewhere.
#include "libc.h"

#define AT(low, high) [128 + (low)... 128 + (high)]
enum { CONTROL = 0x2, SPACE = 0x2000, BLANK = 0x1, PRINT = 0x4000, HEX = 0x1000 };
enum { MARK = 0xC004, DIGIT = 0xD808, UPPER = 0xC508, LOWER = 0xC608 };

const unsigned short *const *__ctype_b_loc(void) {
  static const unsigned short classes[384] = {AT(0, 8) = CONTROL,
                                              AT('\t', '\t') = CONTROL | SPACE | BLANK,
                                              AT('\n', '\r') = CONTROL | SPACE,
                                              AT(14, 31) = CONTROL,
                                              AT(' ', ' ') = PRINT | SPACE | BLANK,
                                              AT('!', '/') = MARK,
                                              AT('0', '9') = DIGIT,
                                              AT(':', '@') = MARK,
                                              AT('A', 'F') = UPPER | HEX,
                                              AT('G', 'Z') = UPPER,
                                              AT('[', '`') = MARK,
                                              AT('a', 'f') = LOWER | HEX,
                                              AT('g', 'z') = LOWER,
                                              AT('{', '~') = MARK,
                                              AT(127, 127) = CONTROL};
  static const unsigned short *const table = classes + 128;
  return &table;
}

#define TWO(c) c, c + 1
#define EIGHT(c) TWO(c), TWO(c + 2), TWO(c + 4), TWO(c + 6)
#define LETTERS(c) EIGHT(c), EIGHT(c + 8), EIGHT(c + 16), TWO(c + 24)
#define SIXTY_FOUR(c) LETTERS(c), LETTERS(c + 26), EIGHT(c + 52), TWO(c + 60), TWO(c + 62)
#define CASES(letter)                                                                              \
  SIXTY_FOUR(128), LETTERS(192), LETTERS(218), EIGHT(244), TWO(252), 254, EOF, SIXTY_FOUR(0), '@', \
      LETTERS(letter), TWO('['), TWO(']'), TWO('_'), LETTERS(letter), '{', TWO('|'), TWO('~'),     \
      SIXTY_FOUR(128), SIXTY_FOUR(192)

const int *const *__ctype_tolower_loc(void) {
  static const int characters[384] = {CASES('a')}, *const table = characters + 128;
  return &table;
}

const int *const *__ctype_toupper_loc(void) {
  static const int characters[384] = {CASES('A')}, *const table = characters + 128;
  return &table;
}
