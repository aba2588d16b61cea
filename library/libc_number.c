// Numbers, bits and sorted arrays.
#include "libc.h"

double __model_unspecified_real(double argument);

// Sorting and searching.

// Insertion, so that each comparison is of two elements where they lie.
void qsort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  char *bytes = array;
  if (count < 2 || size == 0) return;
  // glibc may compare any two, so a proof must find no fault in that.
  if (!IS_EXACT && __model_any_bool()) {
    for (size_t i = 1; i < count; i++)
      for (size_t j = 0; j < i; j++) compare(bytes + j * size, bytes + i * size);
    __model_assume(0);
  }
  char held[size];
  for (size_t i = 1; i < count; i++)
    for (size_t j = i; j > 0; j--) {
      char *later = bytes + j * size, *earlier = later - size;
      (void)earlier[0], (void)later[size - 1]; // glibc moves them whatever the order
      int order = compare(earlier, later);
      if (order < 0 || (order == 0 && (IS_EXACT || __model_any_bool()))) break;
      __builtin_memmove(held, later, size);
      __builtin_memmove(later, earlier, size);
      __builtin_memmove(earlier, held, size);
    }
}

void *bsearch(const void *key, const void *array, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    const char *element = (const char *)array + middle * size;
    int order = compare(key, element);
    if (order == 0) return (void *)element;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return 0;
}

// Numbers.

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }

int rand(void) {
  int value = __model_any_int();
  return value < 0 || value > __INT_MAX__ ? 0 : value;
}

// A replay does not repeat the numbers that an earlier seed gave.
static void __model_seed(void) {
  static _Bool __model_is_seeded;
  if (!IS_EXACT) return;
  if (__model_is_seeded) __model_unmodelled("the numbers that follow a second seed");
  __model_is_seeded = 1;
}

void srand(unsigned seed) { __model_seed(); }
long random(void) { return ANY_BETWEEN(0, __INT_MAX__); }
void srandom(unsigned seed) { __model_seed(); }

double fabs(double value) { return value <= 0 ? 0 - value : value; }
float fabsf(float value) { return value <= 0 ? 0 - value : value; }
int __model_isnan(long double value) { return value != value; }
int __model_isfinite(long double value) { return value - value == 0; }
int __model_isinf(long double value) { return value == value && value - value != 0; }
int __model_isinf_sign(long double value) {
  return value < 0 ? -__model_isinf(value) : __model_isinf(value);
}

double frexp(double value, int *exponent) {
  *exponent = (int)ANY_BETWEEN(0, 1073 + 1024) - 1073;
  return __model_unspecified_real(value);
}

double modf(double value, double *whole) {
  *whole = __model_unspecified_real(value);
  return __model_unspecified_real(value);
}

// Bits.

int __model_popcountll(unsigned long long bits) {
  int count = 0;
  for (int i = 0; i < 64; i++) count += bits >> i & 1;
  return count;
}

int __model_ctzll(unsigned long long bits) {
  if (!bits) __model_unmodelled("the trailing zeros of 0");
  for (int i = 0; i < 63; i++)
    if (bits >> i & 1) return i;
  return 63;
}

int __model_clzll(unsigned long long bits) {
  if (!bits) __model_unmodelled("the leading zeros of 0");
  for (int i = 63; i > 0; i--)
    if (bits >> i) return 63 - i;
  return 63;
}

int __model_popcount(unsigned bits) { return __model_popcountll(bits); }
int __model_popcountl(unsigned long bits) { return __model_popcountll(bits); }
int __model_parity(unsigned bits) { return __model_popcountll(bits) % 2; }
int __model_parityl(unsigned long bits) { return __model_popcountll(bits) % 2; }
int __model_parityll(unsigned long long bits) { return __model_popcountll(bits) % 2; }
int __model_ctz(unsigned bits) { return __model_ctzll(bits); }
int __model_ctzl(unsigned long bits) { return __model_ctzll(bits); }
int __model_clz(unsigned bits) { return __model_clzll(bits) - 32; }
int __model_clzl(unsigned long bits) { return __model_clzll(bits) - (64 - __LONG_WIDTH__); }
int ffs(int bits) { return bits ? __model_ctzll(bits) + 1 : 0; }
int ffsl(long bits) { return bits ? __model_ctzll(bits) + 1 : 0; }
int ffsll(long long bits) { return bits ? __model_ctzll(bits) + 1 : 0; }

unsigned short __model_bswap16(unsigned short bits) { return bits % 256 * 256 + bits / 256; }

unsigned __model_bswap32(unsigned bits) {
  return (unsigned)__model_bswap16(bits) << 16 | __model_bswap16(bits >> 16);
}

unsigned long long __model_bswap64(unsigned long long bits) {
  return (unsigned long long)__model_bswap32(bits) << 32 | __model_bswap32(bits >> 32);
}
