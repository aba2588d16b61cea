// Models of the C library, for the interpreter and the provers alike. A function's heading starts
// its line. Names that begin with __model_ are the library's own; __model_NAME also stands for
// __builtin_NAME.

typedef __SIZE_TYPE__ size_t;

extern void *malloc(size_t size);
extern void free(void *block);
extern void _Exit(int status);
size_t __model_block_size(void *block);
int __model_any_int(void);
void __model_unmodelled(const char *what);

// Allocation.

void *calloc(size_t count, size_t size) {
  size_t total;
  if (count == 1) total = size;
  else if (size == 0 || count <= __SIZE_MAX__ / size) total = count * size;
  else return 0;
  void *block = malloc(total);
  if (block) __builtin_memset(block, 0, total);
  return block;
}

// As in glibc, a size of 0 frees the block.
void *realloc(void *old, size_t size) {
  if (!old) return malloc(size);
  size_t old_size = __model_block_size(old);
  void *block = 0;
  if (size) {
    block = malloc(size);
    if (!block) return 0;
    __builtin_memmove(block, old, old_size < size ? old_size : size);
  }
  free(old);
  return block;
}

// Ending.

enum { HANDLER_LIMIT = 32 };
static void (*__model_handlers[HANDLER_LIMIT])(void);
static unsigned __model_handler_count;

int atexit(void (*handler)(void)) {
  if (__model_handler_count == HANDLER_LIMIT) __model_unmodelled("more than 32 exit handlers");
  __model_handlers[__model_handler_count++] = handler;
  return 0;
}

void __model_run_exit_handlers(void) {
  while (__model_handler_count) __model_handlers[--__model_handler_count]();
}

void __model_exit_with_handlers(void) {
  __model_run_exit_handlers();
  _Exit(0);
}

// Memory. A direct call of the first three becomes an instruction.

void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
void bzero(void *to, size_t size) { __builtin_memset(to, 0, size); }

// All the bytes must exist, even those past the first difference.
int memcmp(const void *first, const void *second, size_t size) {
  const unsigned char *a = first, *b = second;
  if (size) (void)a[size - 1], (void)b[size - 1];
  for (size_t i = 0; i < size; i++)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

void *memchr(const void *memory, int byte, size_t size) {
  const unsigned char *bytes = memory;
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == (unsigned char)byte) return (void *)(bytes + i);
  return 0;
}

// Strings.

static size_t __model_length(const char *string) {
  size_t length = 0;
  while (string[length]) length++;
  return length;
}

static size_t __model_length_within(const char *string, size_t limit) {
  size_t length = 0;
  while (length < limit && string[length]) length++;
  return length;
}

size_t strlen(const char *string) {
  size_t length = 0;
  while (string[length]) length++;
  return length;
}

size_t strnlen(const char *string, size_t limit) { return __model_length_within(string, limit); }

char *strcpy(char *to, const char *from) {
  return __builtin_memcpy(to, from, __model_length(from) + 1);
}

char *stpcpy(char *to, const char *from) {
  size_t length = __model_length(from);
  __builtin_memcpy(to, from, length + 1);
  return to + length;
}

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = __model_length_within(from, size);
  __builtin_memcpy(to, from, length);
  __builtin_memset(to + length, 0, size - length);
  return to;
}

char *strcat(char *to, const char *from) {
  __builtin_memcpy(to + __model_length(to), from, __model_length(from) + 1);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  char *end = to + __model_length(to);
  size_t length = __model_length_within(from, limit);
  __builtin_memcpy(end, from, length);
  end[length] = 0;
  return to;
}

int strcmp(const char *a, const char *b) {
  size_t i = 0;
  while (a[i] && a[i] == b[i]) i++;
  return (unsigned char)a[i] - (unsigned char)b[i];
}

int strncmp(const char *a, const char *b, size_t limit) {
  for (size_t i = 0; i < limit; i++)
    if (!a[i] || a[i] != b[i]) return (unsigned char)a[i] - (unsigned char)b[i];
  return 0;
}

char *strchr(const char *string, int character) {
  for (size_t i = 0;; i++) {
    if (string[i] == (char)character) return (char *)string + i;
    if (!string[i]) return 0;
  }
}

char *strrchr(const char *string, int character) {
  const char *last = 0;
  for (size_t i = 0;; i++) {
    if (string[i] == (char)character) last = string + i;
    if (!string[i]) return (char *)last;
  }
}

char *strstr(const char *string, const char *part) {
  for (size_t start = 0;; start++) {
    size_t i = 0;
    while (part[i] && string[start + i] == part[i]) i++;
    if (!part[i]) return (char *)string + start;
    if (!string[start]) return 0;
  }
}

// The length of the prefix whose characters are all in the set, or all outside it.
static size_t __model_span(const char *string, const char *set, int is_inside) {
  size_t length = 0;
  for (; string[length]; length++) {
    size_t i = 0;
    while (set[i] && set[i] != string[length]) i++;
    if ((set[i] != 0) != is_inside) break;
  }
  return length;
}

size_t strspn(const char *string, const char *set) { return __model_span(string, set, 1); }
size_t strcspn(const char *string, const char *set) { return __model_span(string, set, 0); }

char *strpbrk(const char *string, const char *set) {
  string += __model_span(string, set, 0);
  return *string ? (char *)string : 0;
}

char *strtok(char *string, const char *separators) {
  static char *rest;
  if (!string) string = rest;
  string += __model_span(string, separators, 1);
  rest = string + __model_span(string, separators, 0);
  if (!*string) return 0;
  if (*rest) *rest++ = 0;
  return string;
}

char *strdup(const char *string) {
  size_t size = __model_length(string) + 1;
  char *copy = malloc(size);
  if (copy) __builtin_memmove(copy, string, size);
  return copy;
}

char *strndup(const char *string, size_t limit) {
  size_t length = __model_length_within(string, limit);
  char *copy = malloc(length + 1);
  if (!copy) return 0;
  __builtin_memmove(copy, string, length);
  copy[length] = 0;
  return copy;
}

// What %s and %.*s read.

void __model_print_string(const char *string) {
  for (size_t i = 0; string[i]; i++) {
  }
}

void __model_print_prefix(const char *string, int limit) {
  __model_length_within(string, limit < 0 ? __SIZE_MAX__ : (size_t)limit);
}

// Sorting and searching.

// Insertion, so that each comparison is of two elements where they lie.
void qsort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  char *bytes = array;
  if (count < 2 || size == 0) return;
  char held[size];
  for (size_t i = 1; i < count; i++)
    for (size_t j = i; j > 0; j--) {
      char *later = bytes + j * size, *earlier = later - size;
      if (compare(earlier, later) <= 0) break;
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

void srand(unsigned seed) {}

double fabs(double value) { return value <= 0 ? 0 - value : value; }
float fabsf(float value) { return value <= 0 ? 0 - value : value; }
int __model_isnan(long double value) { return value != value; }
int __model_isfinite(long double value) { return value - value == 0; }
int __model_isinf(long double value) { return value == value && value - value != 0; }
int __model_isinf_sign(long double value) {
  return value < 0 ? -__model_isinf(value) : __model_isinf(value);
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
