// File descriptors. They are plain numbers to a proof; a replay knows what it did with the first
// few.
#include "libc.h"

enum { DESCRIPTOR_COUNT = 64, MOST_BYTES = 0x7ffff000 };
enum { IS_OPEN = 1, IS_CLOSED = 2, CANNOT_READ = 4, CANNOT_WRITE = 8, HAS_STREAM = 16 };
static unsigned char __model_descriptors[DESCRIPTOR_COUNT] = {IS_OPEN, IS_OPEN, IS_OPEN};

// Whether the operation must fail. A descriptor that the program did not open is inherited.
static int __model_refuses(int descriptor, int obstacles) {
  if (descriptor < 0) return FAIL(EBADF, 1);
  if (!IS_EXACT) return 0;
  if (descriptor >= DESCRIPTOR_COUNT || __model_descriptors[descriptor] & HAS_STREAM)
    __model_unmodelled("the state of this descriptor");
  if (__model_descriptors[descriptor] & (obstacles | IS_CLOSED)) return FAIL(EBADF, 1);
  __model_descriptors[descriptor] |= IS_OPEN;
  return 0;
}

int __model_allows_stream(int descriptor, const char *mode) {
  if (__model_refuses(descriptor, 0)) return 0;
  if (!IS_EXACT) return 1;
  int refused = *mode == 'r' ? CANNOT_READ : CANNOT_WRITE;
  for (size_t i = 0; mode[i]; i++)
    if (mode[i] == '+') refused = CANNOT_READ | CANNOT_WRITE;
  if (__model_descriptors[descriptor] & refused) return FAIL(EINVAL, 0);
  __model_descriptors[descriptor] |= HAS_STREAM;
  return 1;
}

static int __model_open_descriptor(const char *path, int flags) {
  static const unsigned char limits[] = {CANNOT_WRITE, CANNOT_READ, 0, CANNOT_READ | CANNOT_WRITE};
  size_t length = __model_length(path);
  if (__model_any_bool() || (IS_EXACT && !length)) return FAIL(ENOENT, -1);
  __model_renew_input();
  if (!IS_EXACT) return ANY_BETWEEN(0, __INT_MAX__);
  for (int descriptor = 0; descriptor < DESCRIPTOR_COUNT; descriptor++)
    if (!(__model_descriptors[descriptor] & IS_OPEN)) {
      __model_descriptors[descriptor] = IS_OPEN | limits[flags & 3];
      return descriptor;
    }
  __model_unmodelled("more than 64 open descriptors");
}

int open(const char *path, int flags, ...) { return __model_open_descriptor(path, flags); }
int open64(const char *path, int flags, ...) { return __model_open_descriptor(path, flags); }

int close(int descriptor) {
  if (__model_refuses(descriptor, 0)) return -1;
  if (IS_EXACT) __model_descriptors[descriptor] = IS_CLOSED;
  return ANY_BETWEEN(0, 1) ? FAIL(EIO, -1) : 0;
}

// The bytes that one call moves, or -1.
static ssize_t __model_transfer(size_t size) {
  if (__model_any_bool()) return FAIL(EIO, -1);
  size_t length = ANY_BETWEEN(0, size);
  if (IS_EXACT && size > MOST_BYTES) __model_unmodelled("a transfer of this size");
  __model_assume(size - length <= MOST_BYTES);
  return size - length;
}

ssize_t read(int descriptor, void *to, size_t size) {
  if (__model_refuses(descriptor, CANNOT_READ)) return -1;
  __model_demand(to, size);
  ssize_t length = __model_transfer(size);
  if (length <= 0) return length;
  __model_any_bytes(to, IS_EXACT ? __model_any_int() : 0, length);
  __model_consume_input();
  return length;
}

ssize_t write(int descriptor, const void *from, size_t size) {
  if (__model_refuses(descriptor, CANNOT_WRITE)) return -1;
  if (size) (void)*(const char *)from, (void)((const char *)from)[size - 1];
  ssize_t length = __model_transfer(size);
  // Only a few devices take nothing without an error, so no refutation may rest on that.
  return IS_EXACT && size && length == 0 ? (ssize_t)size : length;
}

static long long __model_seek_descriptor(int descriptor, long long most) {
  if (__model_refuses(descriptor, 0)) return -1;
  if (IS_EXACT) __model_unmodelled("the exact position of a descriptor");
  __model_renew_input();
  long long position = __model_any_long();
  __model_assume(position >= -1 && position <= most);
  return position;
}

long lseek(int descriptor, long offset, int origin) {
  return __model_seek_descriptor(descriptor, __LONG_MAX__);
}

long long lseek64(int descriptor, long long offset, int origin) {
  return __model_seek_descriptor(descriptor, __LONG_LONG_MAX__);
}

static int __model_use_path(const char *path) {
  size_t length = __model_length(path);
  return ANY_BETWEEN(0, 1) || (IS_EXACT && !length) ? FAIL(ENOENT, -1) : 0;
}

int unlink(const char *path) { return __model_use_path(path); }
int remove(const char *path) { return __model_use_path(path); }
int access(const char *path, int mode) { return __model_use_path(path); }
int chdir(const char *path) { return __model_use_path(path); }
int mkdir(const char *path, unsigned mode) { return __model_use_path(path); }
int rmdir(const char *path) { return __model_use_path(path); }

int rename(const char *from, const char *to) {
  size_t length = __model_length(to);
  return __model_use_path(from) || (IS_EXACT && !length) ? FAIL(ENOENT, -1) : 0;
}
