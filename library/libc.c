// What most programs need, in one group: allocation, ending, memory and strings.
#include "libc.h"

// Allocation.

void *calloc(size_t count, size_t size) {
  size_t total;
  if (count == 1) total = size;
  else if (size == 0 || count <= __SIZE_MAX__ / size) total = count * size;
  else return FAIL(ENOMEM, NULL);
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

void *reallocarray(void *old, size_t count, size_t size) {
  if (size && count > __SIZE_MAX__ / size) return FAIL(ENOMEM, NULL);
  return realloc(old, count * size);
}

static void *__model_allocate_aligned(size_t alignment, size_t size) {
  if (!alignment || alignment & (alignment - 1))
    __model_unmodelled("an alignment that is not a power of two");
  void *block = malloc(size);
  if (IS_EXACT && (size_t)block % alignment) __model_unmodelled("an address with this alignment");
  return block;
}

void *aligned_alloc(size_t alignment, size_t size) {
  return __model_allocate_aligned(alignment, size);
}
void *memalign(size_t alignment, size_t size) { return __model_allocate_aligned(alignment, size); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *block = __model_allocate_aligned(alignment, size);
  if (!block) return ENOMEM;
  *result = block;
  return 0;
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
// Only the sign of a comparison is specified, and compilers fold one to -1 or 1.
static int __model_order(int difference) {
  if (IS_EXACT || !difference) return difference;
  int size = 1 + (int)ANY_BETWEEN(0, __INT_MAX__ - 1);
  return difference < 0 ? -size : size;
}

int memcmp(const void *first, const void *second, size_t size) {
  const unsigned char *a = first, *b = second;
  if (size) (void)a[size - 1], (void)b[size - 1];
  for (size_t i = 0; i < size; i++)
    if (a[i] != b[i]) return __model_order(a[i] - b[i]);
  return 0;
}

void *memchr(const void *memory, int byte, size_t size) {
  const unsigned char *bytes = memory;
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == (unsigned char)byte) return (void *)(bytes + i);
  return 0;
}

void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)__builtin_memcpy(to, from, size) + size;
}

void *memrchr(const void *memory, int byte, size_t size) {
  const unsigned char *bytes = memory;
  for (size_t i = size; i > 0; i--)
    if (bytes[i - 1] == (unsigned char)byte) return (void *)(bytes + i - 1);
  return 0;
}

// Strings.

size_t strlen(const char *string) { RETURN_LENGTH(string); }
size_t strnlen(const char *string, size_t limit) { return __model_length_within(string, limit); }

size_t __model_string_length(const char *string) { RETURN_LENGTH(string); }
size_t __model_prefix_length(const char *string, size_t limit) {
  return __model_length_within(string, limit);
}

// Unlike memcpy, a string function may not even copy bytes onto themselves.
static char *__model_copy_string(char *to, const char *from) {
  size_t length = __model_length(from);
  __builtin_memcpy(to, from, length + 1);
  __model_apart(to, length + 1, from, length + 1);
  return to + length;
}

char *strcpy(char *to, const char *from) { return __model_copy_string(to, from), to; }
char *stpcpy(char *to, const char *from) { return __model_copy_string(to, from); }

static char *__model_copy_padded(char *to, const char *from, size_t size) {
  size_t length = __model_length_within(from, size);
  __builtin_memcpy(to, from, length);
  __builtin_memset(to + length, 0, size - length);
  if (length) __model_apart(to, size, from, length);
  return to + length;
}

char *strncpy(char *to, const char *from, size_t size) {
  return __model_copy_padded(to, from, size), to;
}
char *stpncpy(char *to, const char *from, size_t size) {
  return __model_copy_padded(to, from, size);
}

char *strcat(char *to, const char *from) {
  __builtin_memcpy(to + __model_length(to), from, __model_length(from) + 1);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  size_t start = __model_length(to), length = __model_length_within(from, limit);
  __builtin_memcpy(to + start, from, length);
  to[start + length] = 0;
  if (length) __model_apart(to, start + length + 1, from, length);
  return to;
}

// Of a string whose length is open, a proof would learn little from a loop, and need an invariant
// for each text that it is compared with.
static int __model_are_open_strings(const char *a, const char *b) {
  int a_kind = __model_is_known_string(a), b_kind = __model_is_known_string(b);
  return (a_kind == 2 && (b_kind || __model_known_size(b))) ||
         (b_kind == 2 && (a_kind || __model_known_size(a)));
}

// They differ if one ends before the other within the limit.
static int __model_compare_open_strings(const char *a, const char *b, size_t limit) {
  size_t a_size = __model_known_size(a), b_size = __model_known_size(b);
  int order = __model_any_int();
  if (a == b || !limit) return 0;
  if (!order && a_size && b_size)
    __model_assume(a_size == b_size || (a_size > limit && b_size > limit));
  return order;
}

int strcmp(const char *a, const char *b) {
  if (__model_are_open_strings(a, b)) return __model_compare_open_strings(a, b, __SIZE_MAX__);
  size_t i = 0, a_size = __model_known_size(a), size = __model_known_size(b);
  while (a[IN_STRING(i, a_size)] && a[i] == b[IN_STRING(i, size)]) i++;
  (void)IN_STRING(i, size);
  return __model_order((unsigned char)a[i] - (unsigned char)b[i]);
}

int strcoll(const char *a, const char *b) { return strcmp(a, b); }

int strncmp(const char *a, const char *b, size_t limit) {
  if (__model_are_open_strings(a, b)) return __model_compare_open_strings(a, b, limit);
  for (size_t i = 0; i < limit; i++)
    if (!a[i] || a[i] != b[i]) return __model_order((unsigned char)a[i] - (unsigned char)b[i]);
  return 0;
}

char *strchr(const char *string, int character) {
  for (size_t i = 0;; i++) {
    if (string[i] == (char)character) return (char *)string + i;
    if (!string[i]) return 0;
  }
}

char *strchrnul(const char *string, int character) {
  size_t i = 0;
  while (string[i] && string[i] != (char)character) i++;
  return (char *)string + i;
}

char *strrchr(const char *string, int character) {
  const char *last = 0;
  for (size_t i = 0;; i++) {
    if (string[i] == (char)character) last = string + i;
    if (!string[i]) return (char *)last;
  }
}

char *strstr(const char *string, const char *part) {
  size_t size = __model_known_size(string), part_size = __model_known_size(part);
  for (size_t start = 0;; start++) {
    size_t i = 0;
    char wanted;
    for (size_t at = start;
         (wanted = part[IN_STRING(i, part_size)]) && string[IN_STRING(at, size)] == wanted; at++)
      i++;
    if (!wanted) return (char *)string + IN_STRING(start, size);
    if (!string[IN_STRING(start, size)]) return 0;
  }
}

// The length of the prefix whose characters are all in the set, or all outside it.
static size_t __model_span(const char *string, const char *set, int is_inside) {
  size_t length = 0, size = __model_known_size(string), set_size = __model_known_size(set);
  for (char next; (next = string[IN_STRING(length, size)]); length++) {
    char member;
    for (size_t i = 0; (member = set[IN_STRING(i, set_size)]) && member != next;) i++;
    if ((member != 0) != is_inside) break;
  }
  return IN_STRING(length, size);
}

size_t strspn(const char *string, const char *set) { return __model_span(string, set, 1); }
size_t strcspn(const char *string, const char *set) { return __model_span(string, set, 0); }

char *strpbrk(const char *string, const char *set) {
  string += __model_span(string, set, 0);
  return *string ? (char *)string : 0;
}

// The usual sets are short enough to need no loop.
static int __model_separates(char byte, const char *set) {
  size_t size = __model_known_size(set);
  if (size == 2) return byte == set[0];
  if (size == 3) return byte == set[0] || byte == set[1];
  char member;
  for (size_t i = 0; (member = set[IN_STRING(i, size)]); i++)
    if (member == byte) return 1;
  return 0;
}

static char *__model_next_token(char *at, const char *separators, char **rest) {
  if (!at) at = *rest;
  char byte;
  for (;; at++) {
    if (!(byte = *at)) return *rest = at, NULL;
    if (!__model_separates(byte, separators)) break;
  }
  char *token = at++;
  for (; (byte = *at); at++)
    if (__model_separates(byte, separators)) {
      *at++ = 0;
      break;
    }
  *rest = at;
  return token;
}

char *strtok(char *string, const char *separators) {
  static char *rest;
  return __model_next_token(string, separators, &rest);
}

char *strtok_r(char *string, const char *separators, char **rest) {
  return __model_next_token(string, separators, rest);
}

char *strsep(char **rest, const char *separators) {
  char *string = *rest;
  if (!string) return 0;
  char byte;
  for (char *at = string; (byte = *at); at++)
    if (__model_separates(byte, separators)) return *at = 0, *rest = at + 1, string;
  *rest = NULL;
  return string;
}

static int __model_compare_folded(const char *a, const char *b, size_t limit) {
  if (__model_are_open_strings(a, b)) return __model_compare_open_strings(a, b, limit);
  size_t a_size = __model_known_size(a), b_size = __model_known_size(b);
  for (size_t i = 0; i < limit; i++) {
    unsigned char x = a[IN_STRING(i, a_size)], y = b[IN_STRING(i, b_size)];
    int difference = __model_folded(x) - __model_folded(y);
    if (difference || !x || !y) return __model_order(difference);
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return __model_compare_folded(a, b, __SIZE_MAX__); }
int strncasecmp(const char *a, const char *b, size_t limit) {
  return __model_compare_folded(a, b, limit);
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
  if (__model_known_size(string) || __model_is_known_string(string)) return;
  for (size_t i = 0; string[i]; i++) {
  }
}

void __model_print_prefix(const char *string, int limit) {
  __model_length_within(string, limit < 0 ? __SIZE_MAX__ : (size_t)limit);
}
