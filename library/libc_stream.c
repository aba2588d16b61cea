// Streams. A handle is a heap block. Proofs ask only that it is live, and let every operation give
// any result. A replay keeps the flags, and stops where it would have to know a file's contents.
#include "libc.h"

enum {
  CANNOT_READ = 1 << 8,
  CANNOT_WRITE = 1 << 9,
  IS_AT_END = 1 << 10,
  HAS_FAILED = 1 << 11,
  HAS_PUSHBACK = 1 << 12, // which is in the low byte
  HAS_READ = 1 << 13,
  HAS_WRITTEN = 1 << 14,
  HAS_SCANNED = 1 << 15, // so the next character does not continue a word
  IS_SEEKABLE = 1 << 16,
  IS_BOUND = 1 << 17,   // what a read gives depends on what went before
  IS_AT_SIZE = 1 << 18, // has just sought the end
  HAS_TOLD = 1 << 19,   // its size
  IS_PIPE = 1 << 20,
  IS_CLOSED = 1 << 21, // only a standard stream outlives that
};

void *realloc(void *old, size_t size);

struct _IO_FILE {
  unsigned state;
};

FILE __model_stdin = {CANNOT_WRITE};
FILE __model_stdout = {CANNOT_READ};
FILE __model_stderr = {CANNOT_READ};

static unsigned long long __model_unread = -1;

void __model_consume_input(void) {
  __model_assume(__model_unread);
  __model_unread--;
}

void __model_renew_input(void) { __model_unread = -1; }

// Checks the handle, and tells whether its state counts.
static int __model_use(FILE *stream) {
  unsigned state = stream->state;
  if (!IS_EXACT) return 0;
  if (state & IS_CLOSED) __model_unmodelled("a standard stream that was closed");
  return 1;
}

// Opening and closing.

// Failure is chosen first, so that it does not seem to depend on the strings.
static FILE *__model_open(const char *path, const char *mode, int error) {
  if (__model_any_bool()) return FAIL(error, NULL);
  FILE *stream = malloc(sizeof *stream);
  if (!stream) return 0;
  size_t length = __model_length(mode), path_length = __model_length(path);
  stream->state = 0;
  __model_renew_input();
  if (!IS_EXACT) return stream;
  int is_valid = *mode == 'r' || *mode == 'w' || *mode == 'a';
  if (!is_valid || !path_length) return free(stream), FAIL(is_valid ? ENOENT : EINVAL, NULL);
  stream->state = *mode == 'r' ? CANNOT_WRITE : CANNOT_READ | IS_BOUND;
  for (size_t i = 1; i < length && i < 7; i++)
    if (mode[i] == '+') stream->state &= IS_BOUND;
  return stream;
}

FILE *fopen(const char *path, const char *mode) { return __model_open(path, mode, ENOENT); }
FILE *fopen64(const char *path, const char *mode) { return __model_open(path, mode, ENOENT); }
FILE *tmpfile(void) { return __model_open("/tmp", "w+", ENOENT); }
FILE *tmpfile64(void) { return __model_open("/tmp", "w+", ENOENT); }

int __model_allows_stream(int descriptor, const char *mode);

FILE *fdopen(int descriptor, const char *mode) {
  return __model_allows_stream(descriptor, mode) ? __model_open("/dev/fd", mode, ENOMEM) : 0;
}

static int __model_maybe_fail(void) {
  int status = -(int)ANY_BETWEEN(0, 1);
  if (IS_EXACT && status) __model_swap_error(EIO);
  return status;
}

int fclose(FILE *stream) {
  __model_use(stream);
  if (stream == &__model_stdin || stream == &__model_stdout || stream == &__model_stderr)
    stream->state = IS_CLOSED;
  else free(stream);
  return __model_maybe_fail();
}

// Flags.

int feof(FILE *stream) {
  return __model_use(stream) ? (stream->state & IS_AT_END) != 0 : ANY_BETWEEN(0, 1);
}

int ferror(FILE *stream) {
  return __model_use(stream) ? (stream->state & HAS_FAILED) != 0 : ANY_BETWEEN(0, 1);
}

void clearerr(FILE *stream) {
  if (__model_use(stream)) stream->state &= ~(IS_AT_END | HAS_FAILED);
}

int fileno(FILE *stream) {
  if (!__model_use(stream)) return (long long)ANY_BETWEEN(0, __INT_MAX__ + 1U) - 1;
  if (stream == &__model_stdin) return 0;
  if (stream == &__model_stdout) return 1;
  if (stream != &__model_stderr) __model_unmodelled("the descriptor of a stream");
  return 2;
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
  if (buffer) __model_unmodelled("a stream with the caller's buffer");
  if (!__model_use(stream)) return __model_maybe_fail();
  return mode >= 0 && mode <= 2 ? 0 : EOF;
}

void setbuf(FILE *stream, char *buffer) {
  if (buffer) __model_unmodelled("a stream with the caller's buffer");
  __model_use(stream);
}

// Writing.

int __model_put(FILE *stream, size_t length) {
  if (!__model_use(stream)) return __model_maybe_fail();
  int status = stream->state & CANNOT_WRITE ? FAIL(EBADF, EOF) : length ? __model_maybe_fail() : 0;
  if (status) stream->state |= HAS_FAILED;
  else if (length) stream->state = stream->state & ~IS_AT_SIZE | HAS_WRITTEN | IS_BOUND;
  return status;
}

static int __model_put_byte(unsigned char byte, FILE *stream) {
  return __model_put(stream, 1) ? EOF : byte;
}

int fputc(int byte, FILE *stream) { return __model_put_byte(byte, stream); }
int putc(int byte, FILE *stream) { return __model_put_byte(byte, stream); }
int putc_unlocked(int byte, FILE *stream) { return __model_put_byte(byte, stream); }
int putchar_unlocked(int byte) { return __model_put_byte(byte, &__model_stdout); }
int putchar(int byte) { return __model_put_byte(byte, &__model_stdout); }

int fputs(const char *string, FILE *stream) {
  size_t length = __model_length(string);
  if (!IS_EXACT || length) return 1 + 2 * __model_put(stream, length);
  return __model_use(stream);
}

int puts(const char *string) {
  size_t length = __model_length(string);
  return __model_put(&__model_stdout, 1) ? EOF : length < __INT_MAX__ ? length + 1 : __INT_MAX__;
}

size_t fwrite(const void *from, size_t size, size_t count, FILE *stream) {
  size_t total = size * count;
  if (!total) return 0;
  (void)*(const char *)from, (void)((const char *)from)[total - 1];
  if (!__model_put(stream, total)) return count;
  return IS_EXACT ? 0 : ANY_BETWEEN(0, count);
}

int fflush(FILE *stream) {
  if (!stream) return IS_EXACT ? 0 : __model_maybe_fail();
  if (!__model_use(stream)) return __model_maybe_fail();
  if (stream->state & HAS_PUSHBACK) __model_unmodelled("flushing a character that was pushed back");
  int status = stream->state & HAS_WRITTEN ? __model_maybe_fail() : 0;
  stream->state = stream->state & ~HAS_WRITTEN | (status ? HAS_FAILED : 0);
  return status;
}

void perror(const char *prefix) {
  if (prefix) __model_length(prefix);
}

// Reading.

// In a replay, whether nothing more can be read. It stops if the state has any of `obstacles`.
static int __model_is_dry(FILE *stream, unsigned obstacles) {
  if (!__model_use(stream)) return 0;
  if (stream->state & CANNOT_READ) return stream->state |= HAS_FAILED, FAIL(EBADF, 1);
  if (stream->state & IS_AT_END) return 1;
  if (stream->state & (obstacles | IS_BOUND | IS_AT_SIZE))
    __model_unmodelled("what this stream holds after its earlier use");
  stream->state |= HAS_READ;
  return 0;
}

static void __model_run_dry(FILE *stream) {
  if (IS_EXACT) stream->state |= __model_maybe_fail() ? HAS_FAILED : IS_AT_END;
}

static int __model_get(FILE *stream) {
  size_t byte = ANY_BETWEEN(0, 256);
  if (__model_use(stream) && stream->state & HAS_PUSHBACK) {
    byte = stream->state % 256;
    stream->state -= HAS_PUSHBACK + byte;
  } else if (__model_is_dry(stream, HAS_SCANNED)) {
    return EOF;
  } else if (byte == 256) {
    __model_run_dry(stream);
    return EOF;
  }
  __model_consume_input();
  return byte;
}

int fgetc(FILE *stream) { return __model_get(stream); }
int getc(FILE *stream) { return __model_get(stream); }
int getc_unlocked(FILE *stream) { return __model_get(stream); }
int getchar_unlocked(void) { return __model_get(&__model_stdin); }
int getchar(void) { return __model_get(&__model_stdin); }

int ungetc(int byte, FILE *stream) {
  if (byte == EOF) return EOF;
  if (__model_use(stream)) {
    if (stream->state & (HAS_PUSHBACK | CANNOT_READ | HAS_WRITTEN))
      __model_unmodelled("pushing a character back on this stream");
    stream->state = stream->state & ~(IS_AT_END | IS_AT_SIZE | 255) | HAS_PUSHBACK | HAS_READ |
                    (stream->state & IS_AT_SIZE ? IS_BOUND : 0) | (unsigned char)byte;
  } else if (__model_maybe_fail()) {
    return EOF;
  }
  if (__model_unread != -1ULL) __model_unread++;
  return (unsigned char)byte;
}

size_t fread(void *to, size_t size, size_t count, FILE *stream) {
  size_t total = size * count;
  if (!total || __model_is_dry(stream, HAS_PUSHBACK | HAS_SCANNED)) return 0;
  __model_demand(to, total);
  size_t length = ANY_UP_TO(total);
  __model_any_bytes(to, IS_EXACT ? __model_any_int() : 0, length);
  if (length) __model_consume_input();
  if (length == total) return count;
  __model_run_dry(stream);
  return count == 1 ? 0 : size == 1 ? length : length / size;
}

// The rest of a line, of which `limit` characters have room. A short one ends in a newline.
static void __model_fill_line(char *to, size_t length, size_t limit) {
  __model_any_bytes(to, ANY_LETTER, length + 1);
  if (IS_EXACT && length < limit) to[length - 1] = '\n';
  to[length] = 0;
  __model_consume_input();
}

char *fgets(char *to, int size, FILE *stream) {
  if (size <= 0) return 0;
  if (size == 1) return *to = 0, to;
  if (__model_is_dry(stream, HAS_PUSHBACK | HAS_SCANNED)) return 0;
  size_t limit = size - 1;
  __model_demand(to, size);
  size_t length = ANY_UP_TO(limit);
  if (length) {
    __model_fill_line(to, length, limit);
    return to;
  }
  // An error in the middle of a line leaves its start, with no NUL.
  if (!IS_EXACT) __model_any_bytes(to, 0, ANY_BETWEEN(0, limit - 1));
  __model_run_dry(stream);
  return 0;
}

// glibc starts with 120 bytes and at least doubles them. An error may come after it has done so.
ssize_t getline(char **line, size_t *size, FILE *stream) {
  __model_use(stream);
  if (!line || !size) return FAIL(EINVAL, -1);
  if (IS_EXACT ? stream->state & HAS_FAILED : __model_any_bool()) return -1;
  if (!*line || !*size) {
    *size = 120;
    if (!(*line = malloc(120))) return -1;
  }
  if (__model_is_dry(stream, HAS_PUSHBACK | HAS_SCANNED)) return -1;
  size_t length = ANY_BETWEEN(0, IS_EXACT ? 4000 : __PTRDIFF_MAX__ - 1);
  if (length >= *size) {
    size_t needed = IS_EXACT && 2 * *size > length
                        ? 2 * *size
                        : ANY_BETWEEN(length + 1, IS_EXACT ? length + 1 : __SIZE_MAX__);
    char *larger = realloc(*line, needed);
    if (!larger) return -1;
    *line = larger, *size = needed;
  }
  if (!length || (!IS_EXACT && __model_any_bool())) {
    __model_any_bytes(*line, 0, length);
    __model_run_dry(stream);
    return -1;
  }
  __model_fill_line(*line, length, __SIZE_MAX__);
  return length;
}

// How many of a format's `count` conversions succeed, or EOF. A replay can follow only a format of
// words and integers, and a first word can fail only at the end of the input.
int __model_scan_stream(FILE *stream, int count, int is_plain, int starts_with_word) {
  if (IS_EXACT && !is_plain) __model_unmodelled("the exact effect of this format");
  if (__model_is_dry(stream, HAS_PUSHBACK)) return EOF;
  int done = (int)ANY_UP_TO(count + 1U) - 1;
  if (done > 0) __model_consume_input();
  if (!IS_EXACT) return done;
  if (!done && starts_with_word) done = EOF;
  if (done && done < count) __model_run_dry(stream);
  stream->state |= done ? HAS_SCANNED : IS_BOUND;
  return done;
}

// Positions.

enum { SEEK_SET, SEEK_CUR, SEEK_END };

// The first question about a position decides.
static int __model_is_pipe(FILE *stream, int is_chosen) {
  if (is_chosen && !(stream->state & IS_SEEKABLE)) stream->state |= IS_PIPE;
  return stream->state & IS_PIPE ? FAIL(ESPIPE, 1) : 0;
}

static int __model_seek(FILE *stream, long long offset, int origin) {
  int status = -(int)ANY_BETWEEN(0, 1);
  __model_renew_input();
  if (!__model_use(stream)) return status;
  unsigned state = stream->state;
  if (origin < SEEK_SET || origin > SEEK_END || (origin == SEEK_SET && offset < 0))
    return FAIL(EINVAL, -1);
  if (__model_is_pipe(stream, status)) return -1;
  if (offset < 0) __model_unmodelled("whether a stream can move back so far");
  stream->state =
      state & (CANNOT_READ | CANNOT_WRITE | HAS_FAILED | HAS_READ | IS_BOUND | HAS_TOLD) |
      IS_SEEKABLE | (state & HAS_READ || origin && offset ? IS_BOUND : 0) |
      (origin == SEEK_END || origin && state & IS_AT_SIZE ? IS_AT_SIZE : 0);
  return 0;
}

int fseek(FILE *stream, long offset, int origin) { return __model_seek(stream, offset, origin); }

void rewind(FILE *stream) {
  __model_seek(stream, 0, SEEK_SET);
  if (IS_EXACT) stream->state &= ~(IS_AT_END | HAS_FAILED);
}

// A replay knows the size of a file that it has not touched, and that a pipe has no position.
long ftell(FILE *stream) {
  size_t next = ANY_BETWEEN(0, __LONG_MAX__ + 1UL);
  long position = next ? (long)(next - 1) : -1;
  if (!__model_use(stream)) return position;
  if (__model_is_pipe(stream, !next)) return -1;
  if ((stream->state & (IS_AT_SIZE | IS_BOUND | HAS_TOLD)) != IS_AT_SIZE)
    __model_unmodelled("the exact position of a stream");
  stream->state |= HAS_TOLD;
  return position < 0 ? 0 : position;
}
