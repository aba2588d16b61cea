// <ctype.h> in the "C" locale. As in glibc, a class is a bit, and a character indexes a table.
#include "libc.h"

enum {
  UPPER = 0x100,
  LOWER = 0x200,
  ALPHA = 0x400,
  DIGIT = 0x800,
  XDIGIT = 0x1000,
  SPACE = 0x2000,
  PRINT = 0x4000,
  GRAPH = 0x8000,
  BLANK = 1,
  CNTRL = 2,
  PUNCT = 4,
  ALNUM = 8,
};

#define WITHIN(c, low, high) ((c) >= (low) && (c) <= (high))
#define IS_UPPER(c) WITHIN(c, 'A', 'Z')
#define IS_LOWER(c) WITHIN(c, 'a', 'z')
#define IS_DIGIT(c) WITHIN(c, '0', '9')
#define IS_ALPHA(c) (IS_UPPER(c) || IS_LOWER(c))
#define IS_ALNUM(c) (IS_DIGIT(c) || IS_ALPHA(c))
#define IS_XDIGIT(c) (IS_DIGIT(c) || WITHIN(c, 'A', 'F') || WITHIN(c, 'a', 'f'))
#define IS_SPACE(c) (WITHIN(c, '\t', '\r') || (c) == ' ')
#define IS_BLANK(c) ((c) == '\t' || (c) == ' ')
#define IS_PRINT(c) WITHIN(c, ' ', '~')
#define IS_GRAPH(c) WITHIN(c, '!', '~')
#define IS_PUNCT(c) (IS_GRAPH(c) && !IS_ALNUM(c))
#define IS_CNTRL(c) (WITHIN(c, 0, 31) || (c) == 127)

// The table has entries for both kinds of char.
static int __model_character(int c) {
  static const unsigned char table[384];
  static const signed char *const middle = (const signed char *)table + 128;
  (void)middle[c];
  return c;
}

// The test of 0 shows the search for preconditions that a loop stops at the end of a string.
#define CLASSIFY(class, c) (!c ? class & CNTRL : (__model_character(c), IS_##class(c)) ? class : 0)

int isupper(int c) { return CLASSIFY(UPPER, c); }
int islower(int c) { return CLASSIFY(LOWER, c); }
int isalpha(int c) { return CLASSIFY(ALPHA, c); }
int isdigit(int c) { return CLASSIFY(DIGIT, c); }
int isxdigit(int c) { return CLASSIFY(XDIGIT, c); }
int isspace(int c) { return CLASSIFY(SPACE, c); }
int isprint(int c) { return CLASSIFY(PRINT, c); }
int isgraph(int c) { return CLASSIFY(GRAPH, c); }
int isblank(int c) { return CLASSIFY(BLANK, c); }
int iscntrl(int c) { return CLASSIFY(CNTRL, c); }
int ispunct(int c) { return CLASSIFY(PUNCT, c); }
int isalnum(int c) { return CLASSIFY(ALNUM, c); }
int isascii(int c) { return WITHIN(c, 0, 127); }

// glibc takes a negative char for the unsigned one, unless it is EOF.
static int __model_unsigned(int c) { return WITHIN(c, -128, -2) ? c + 256 : c; }

int tolower(int c) { return IS_UPPER(c) ? c + 32 : __model_unsigned(c); }
int toupper(int c) { return IS_LOWER(c) ? c - 32 : __model_unsigned(c); }
