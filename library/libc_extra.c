// What fewer programs need: further functions on memory and numbers, and the process's
// surroundings.
#include "libc.h"

// Memory and strings.

void explicit_bzero(void *to, size_t size) { __builtin_memset(to, 0, size); }
void bcopy(const void *from, void *to, size_t size) { __builtin_memmove(to, from, size); }

void *rawmemchr(const void *memory, int byte) {
  const unsigned char *bytes = memory;
  size_t i = 0;
  while (bytes[i] != (unsigned char)byte) i++;
  return (void *)(bytes + i);
}

void *memccpy(void *to, const void *from, int byte, size_t size) {
  const unsigned char *bytes = from;
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == (unsigned char)byte) return (char *)__builtin_memcpy(to, from, i + 1) + i + 1;
  __builtin_memcpy(to, from, size);
  return 0;
}

void *memmem(const void *memory, size_t size, const void *part, size_t part_size) {
  const unsigned char *a = memory, *b = part;
  if (!part_size) return (void *)memory;
  if (size < part_size) return 0;
  (void)a[size - 1], (void)b[part_size - 1];
  for (size_t start = 0; start <= size - part_size; start++) {
    size_t i = 0;
    while (i < part_size && a[start + i] == b[i]) i++;
    if (i == part_size) return (void *)(a + start);
  }
  return 0;
}

char *strcasestr(const char *string, const char *part) {
  size_t size = __model_known_size(string), part_size = __model_known_size(part);
  for (size_t start = 0;; start++) {
    size_t i = 0;
    char wanted, found;
    for (size_t at = start;
         (wanted = part[IN_STRING(i, part_size)]) && (found = string[IN_STRING(at, size)]);
         at++, i++)
      if (__model_folded(found) != __model_folded(wanted)) break;
    if (!wanted) return (char *)string + IN_STRING(start, size);
    if (!string[IN_STRING(start, size)]) return 0;
  }
}

// Numbers. All the targets are little-endian.

typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
typedef struct {
  long long quot, rem;
} lldiv_t;

div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }

unsigned short htons(unsigned short value) { return __builtin_bswap16(value); }
unsigned short ntohs(unsigned short value) { return __builtin_bswap16(value); }
unsigned htonl(unsigned value) { return __builtin_bswap32(value); }
unsigned ntohl(unsigned value) { return __builtin_bswap32(value); }

// Time. Only a signal cuts a sleep short, and a replay has none.

unsigned sleep(unsigned seconds) { return IS_EXACT ? 0 : ANY_BETWEEN(0, seconds); }
int usleep(unsigned microseconds) { return IS_EXACT ? 0 : -(int)ANY_BETWEEN(0, 1); }

struct timespec {
  long seconds, fraction;
};

int nanosleep(const struct timespec *wanted, struct timespec *left) {
  if (wanted->seconds < 0 || wanted->fraction < 0 || wanted->fraction > 999999999)
    return FAIL(EINVAL, -1);
  if (IS_EXACT || !__model_any_bool()) return 0;
  if (left) *left = (struct timespec){ANY_BETWEEN(0, wanted->seconds), ANY_BETWEEN(0, 999999999)};
  return -1;
}

// Linux counts nanoseconds in 63 bits.
#define ANY_SECONDS ANY_BETWEEN(0, IS_EXACT || sizeof(long) == 4 ? __INT_MAX__ : 9223372036)

int gettimeofday(struct timespec *now, void *zone) {
  if (now) *now = (struct timespec){ANY_SECONDS, ANY_BETWEEN(0, 999999)};
  if (zone) __model_any_bytes(zone, 0, 2 * sizeof(int));
  return 0;
}

int clock_gettime(int clock, struct timespec *now) {
  enum { LAST_STANDARD_CLOCK = 3 };
  if (clock < 0 || clock > LAST_STANDARD_CLOCK) {
    if (IS_EXACT) __model_unmodelled("whether this clock exists");
    if (__model_any_bool()) return -1;
  }
  if (IS_EXACT && clock) __model_unmodelled("the exact time of a clock that never goes back");
  *now = (struct timespec){ANY_SECONDS, ANY_BETWEEN(0, 999999999)};
  return 0;
}

// Jumps. No execution gets past a setjmp, so the target is outside the function that is judged.

void longjmp(void *target, int value) { __model_leave(*(long *)target); }
void _longjmp(void *target, int value) { __model_leave(*(long *)target); }
void siglongjmp(void *target, int value) { __model_leave(*(long *)target); }

// The process and its files.

// A replay does not keep the answers alike.
#define ANY_ANSWER(what, low, high)                                                                \
  (IS_EXACT ? __model_unmodelled(what) : (void)0, (int)ANY_BETWEEN(low, high))

int getpid(void) { return ANY_ANSWER("the number of the process", 1, 1 << 22); }
int isatty(int descriptor) { return ANY_ANSWER("whether this is a terminal", 0, 1); }

int system(const char *command) {
  if (command) __model_length(command);
  return ANY_ANSWER("the exact status of a command", 0, 1 << 16) - 1;
}
