#include "base/rejection.h"

#include <stdarg.h>

void reject(Rejection *rejection, Position position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  rejection->error = (Diagnostic){position, arena_vformat(rejection->arena, format, arguments)};
  va_end(arguments);
  longjmp(rejection->exit, 1);
}
