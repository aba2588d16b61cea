// Numbers from text, and the parts that the front end builds the scanf family from.
#include "libc.h"

typedef unsigned long long Bits;
double __model_unspecified_real(double argument);

// To a proof, a number is any prefix of a string.
static void __model_skip_prefix(const char *text, char **end) {
  size_t length = __model_length(text);
  if (end) *end = (char *)text + ANY_BETWEEN(0, length);
}

static int __model_digit(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  if (character >= 'a' && character <= 'z') return character - 'a' + 10;
  return character >= 'A' && character <= 'Z' ? character - 'A' + 10 : 36;
}

// The bits of the number, for a type whose greatest value is `most`.
static Bits __model_parse(const char *text, char **end, int base, Bits most, int is_signed) {
  const char *next = text;
  while (*next == ' ' || (*next >= '\t' && *next <= '\r')) next++;
  int is_negative = *next == '-', overflows = 0;
  if (*next == '-' || *next == '+') next++;
  if ((base == 0 || base == 16) && *next == '0' && (next[1] == 'x' || next[1] == 'X') &&
      __model_digit(next[2]) < 16)
    next += 2, base = 16;
  if (base == 0) base = *next == '0' ? 8 : 10;
  if (is_signed && is_negative) most++;
  const char *first = next;
  Bits value = 0;
  for (int digit; (digit = __model_digit(*next)) < base; next++) {
    overflows |= value > (most - digit) / base;
    value = value * base + digit;
  }
  if (end) *end = (char *)(next == first ? text : next);
  if (overflows) return FAIL(ERANGE, is_signed && is_negative ? -most : most);
  return is_negative ? -value : value;
}

#define PARSE(type, text, end, base, most)                                                         \
  type __model_any_##type(void);                                                                   \
  if ((base) < 0 || (base) == 1 || (base) > 36) return FAIL(EINVAL, 0);                            \
  if (IS_EXACT) return __model_parse(text, end, base, most, (type)-1 < 0);                         \
  __model_skip_prefix(text, end);                                                                  \
  return __model_any_##type()

typedef long word;
typedef unsigned long unsigned_word;
typedef long long wide;
typedef unsigned long long unsigned_wide;

long strtol(const char *text, char **end, int base) { PARSE(word, text, end, base, __LONG_MAX__); }
long long strtoll(const char *text, char **end, int base) {
  PARSE(wide, text, end, base, __LONG_LONG_MAX__);
}
unsigned long strtoul(const char *text, char **end, int base) {
  PARSE(unsigned_word, text, end, base, -1UL);
}
unsigned long long strtoull(const char *text, char **end, int base) {
  PARSE(unsigned_wide, text, end, base, -1ULL);
}
int atoi(const char *text) { PARSE(int, text, 0, 10, __LONG_MAX__); }
long atol(const char *text) { PARSE(word, text, 0, 10, __LONG_MAX__); }
long long atoll(const char *text) { PARSE(wide, text, 0, 10, __LONG_LONG_MAX__); }

static double __model_parse_real(const char *text, char **end) {
  double value = __model_unspecified_real(*text);
  __model_skip_prefix(text, end);
  return value;
}

double strtod(const char *text, char **end) { return __model_parse_real(text, end); }
float strtof(const char *text, char **end) { return __model_parse_real(text, end); }
double atof(const char *text) { return __model_parse_real(text, 0); }

// How many of a format's `count` conversions succeed, or EOF.
int __model_scan_string(const char *text, int count) {
  __model_length(text);
  if (IS_EXACT) __model_unmodelled("the exact effect of sscanf");
  return (int)ANY_BETWEEN(0, count + 1U) - 1;
}

void __model_scan_int(int *to) { *to = __model_any_int(); }
void __model_scan_long(long long *to) { *to = __model_any_long(); }
void __model_scan_bytes(void *to, size_t size) { __model_any_bytes(to, 0, size); }

// Returns the length. `text` is null for a stream.
size_t __model_scan_word(char *to, size_t limit, const char *text) {
  if (text) limit = __model_length_within(text, limit), __model_assume(limit);
  else __model_demand(to, limit + 1);
  if (IS_EXACT && limit > 1 << 16) limit = 1 << 16;
  size_t length = limit - ANY_BETWEEN(0, limit - 1);
  __model_any_bytes(to, ANY_LETTER, length + 1);
  to[length] = 0;
  return length;
}
