#include "check.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PRINTS(expected, ...)                                                                      \
  CHECK(sprintf(text, __VA_ARGS__) == sizeof expected - 1 && !strcmp(text, expected))

static int print(char *to, size_t size, const char *format, ...) {
  va_list list;
  va_start(list, format);
  int length = vsnprintf(to, size, format, list);
  va_end(list);
  return length;
}

static int check_printing(void) {
  char text[64];
  PRINTS("0 -2147483648 4294967295", "%d %i %u", 0, INT_MIN, -1);
  PRINTS("[   42][42   ][00042][+42][ 42]", "[%5d][%-5d][%05d][%+d][% d]", 42, 42, 42, 42, 42);
  PRINTS("[-0042][ -042][][0]", "[%05d][%05.3d][%.0d][%#.0o]", -42, -42, 0, 0);
  PRINTS("ff 0XFF 0 0x00ff 017 17", "%x %#X %#x %#06x %#o %o", 255, 255, 0, 255, 15, 15);
  PRINTS("-1 1 -32768 7", "%hhd %hhu %hd %zu", 255, 257, 32768, (size_t)7);
  PRINTS("-9223372036854775808 1777777777777777777777", "%lld %llo", LLONG_MIN, -1LL);
  PRINTS("[a][  b][ab][ab  ]%", "[%c][%3c][%.2s][%*.*s]%%", 'a', 'b', "abc", -4, 2, "abc");
  CHECK(snprintf(text, 4, "%s-%ld", "ab", 123L) == 6 && !strcmp(text, "ab-"));
  CHECK(snprintf(NULL, 0, "%d", 1000) == 4 && print(text, 3, "%d", 1234) == 4 && !text[2]);
  const char *format = "%d!\n";
  CHECK(printf(format, 12) == 4 && fprintf(stdout, "%s", "") == 0 && puts("ab") == 3);
  return 0;
}

static int check_parsing(void) {
  char *end;
  const char *text = " \t-12x";
  errno = 0;
  CHECK(strtol(text, &end, 10) == -12 && end == text + 5 && atoi("+7") == 7 && atol("z") == 0);
  CHECK(strtol("0x1F", 0, 0) == 31 && strtol("017", 0, 0) == 15 && strtol("zZ", 0, 36) == 1295);
  CHECK(strtol(text = "0xg", &end, 16) == 0 && end == text + 1 && atoll("5000000000") > INT_MAX);
  CHECK(strtol(text = " -", &end, 10) == 0 && end == text && strtoul("-1", 0, 10) == ULONG_MAX);
  CHECK(strtoll("-9223372036854775808", 0, 10) == LLONG_MIN && errno == 0);
  CHECK(strtoll("9223372036854775808", 0, 10) == LLONG_MAX && errno == ERANGE);
  CHECK(strtoll("-9223372036854775809", 0, 10) == LLONG_MIN);
  CHECK(strtoull("-18446744073709551616", 0, 10) == ULLONG_MAX);
  CHECK(strtol("1", 0, 1) == 0 && errno == EINVAL && !calloc(-1, 2) && errno == ENOMEM);
  CHECK(!strcmp(strerror(ENOENT), "No such file or directory"));
  return 0;
}

const unsigned short **__ctype_b_loc(void);
const int **__ctype_tolower_loc(void), **__ctype_toupper_loc(void);

static int check_characters(void) {
  int (*const tests[])(int) = {isblank,  iscntrl, ispunct, isalnum, 0,       0,
                               0,        0,       isupper, islower, isalpha, isdigit,
                               isxdigit, isspace, isprint, isgraph};
  unsigned sum = 0;
  for (int c = -128; c < 256; c++) {
    unsigned classes = (*__ctype_b_loc())[c];
    for (int bit = 0; bit < 16; bit++) CHECK(!tests[bit] || tests[bit](c) == (classes & 1 << bit));
    CHECK(tolower(c) == (*__ctype_tolower_loc())[c] && toupper(c) == (*__ctype_toupper_loc())[c]);
    sum = sum * 31 + classes + 3 * tolower(c) + 7 * toupper(c);
  }
  CHECK(sum == 464852130U);
  return 0;
}

static int check_words(void) {
  char text[] = "a,,b c", *rest = text;
  CHECK(!strcasecmp("aBc", "AbC") && strcasecmp("a", "B") < 0 && !strncasecmp("abX", "ABY", 2));
  CHECK(strsep(&rest, ",") == text && !*strsep(&rest, ",") && rest == text + 3);
  CHECK(!strcmp(strtok_r(0, " ", &rest), "b") && *strtok_r(0, " ", &rest) == 'c');
  void *block;
  CHECK(posix_memalign(&block, 3, 8) == EINVAL && !posix_memalign(&block, 16, 8));
  CHECK((uintptr_t)block % 16 == 0 && (block = reallocarray(block, 4, 8)));
  free(block);
  free(aligned_alloc(8, 8));
  return 0;
}

int main(void) {
  return check_printing() ?: check_parsing() ?: check_characters() ?: check_words();
}
