// errno, the environment, clocks and variable arguments.
#include "libc.h"

static int __model_errno;

// Any call may change errno, so to a proof it has a new value at each use.
int *__errno_location(void) {
  int error = __model_swap_error(0);
  if (!IS_EXACT || error) __model_errno = error;
  return &__model_errno;
}

// Any string that ends with the buffer or earlier.
static char *__model_some_string(char *buffer, size_t size) {
  size_t length = ANY_BETWEEN(0, size - 1), start = IS_EXACT ? size - 1 - length : 0;
  __model_any_bytes(buffer + start, ANY_LETTER, size - 1 - start);
  buffer[size - 1] = 0;
  return buffer + (size - 1 - length);
}

char *strerror(int error) {
  static char __model_message[64];
  if (!IS_EXACT) // A real message may be a constant.
    return ANY_BETWEEN(0, 1) ? "Success"
                             : __model_some_string(__model_message, sizeof __model_message);
  switch (error) {
  case 0: return "Success";
  case ENOENT: return "No such file or directory";
  case EIO: return "Input/output error";
  case EBADF: return "Bad file descriptor";
  case ENOMEM: return "Cannot allocate memory";
  case EINVAL: return "Invalid argument";
  case ESPIPE: return "Illegal seek";
  case ERANGE: return "Numerical result out of range";
  default: __model_unmodelled("the text of this error");
  }
}

// Linux limits the whole environment, and each variable. A replay does not compare names, so it can
// give a value only to the one variable that a program asks for.
char *getenv(const char *name) {
  enum { ENVIRONMENT_SIZE = 6 << 20, LONGEST_VALUE = 100000 };
  static char __model_environment[ENVIRONMENT_SIZE];
  static _Bool __model_was_asked, __model_has_value;
  size_t name_length = __model_length(name);
  int is_set = __model_any_bool();
  if (IS_EXACT) {
    if (__model_has_value || (is_set && (__model_was_asked || !name_length)))
      __model_unmodelled("the value of a second environment variable");
    __model_was_asked = 1, __model_has_value = is_set;
  }
  if (!is_set) return 0;
  char *value = __model_some_string(__model_environment, ENVIRONMENT_SIZE);
  if (IS_EXACT && value < __model_environment + ENVIRONMENT_SIZE - LONGEST_VALUE)
    __model_unmodelled("an environment variable of this length");
  return value;
}

// The clock can be set at any moment.
long time(long *result) {
  long now = ANY_BETWEEN(0, IS_EXACT ? __INT_MAX__ : __LONG_MAX__);
  if (result) *result = now;
  return now;
}

// In microseconds of processor time, or -1 if that is not known.
long clock(void) {
  if (!IS_EXACT && __model_any_bool()) return -1;
  return ANY_BETWEEN(0, IS_EXACT ? __INT_MAX__ : __LONG_MAX__);
}

struct lconv {
  const char *texts[10];
  char numbers[14];
};

struct lconv *localeconv(void) {
  static const struct lconv __model_conventions = {{".", "", "", "", "", "", "", "", "", ""},
                                                   {[0 ... 13] = (char)-1 > 0 ? 255 : 127}};
  return (struct lconv *)&__model_conventions;
}

// A call packs each variable argument after a word that tells its kind, and ends them with a 0.
void *__model_next_argument(char **list, size_t kind, size_t size) {
  char *slot = *list;
  if (*(size_t *)slot != kind)
    __model_unmodelled("a variable argument that is missing or of another type");
  *list = slot + sizeof kind + size;
  return slot + sizeof kind;
}
