// Giving up on a source file.
#pragma once

#include "base/arena.h"
#include "base/source.h"

#include <setjmp.h>

// Reading stops at the first error, which is stored before a jump to `exit`.
typedef struct {
  Arena *arena;
  jmp_buf exit;
  Diagnostic error;
} Rejection;

_Noreturn void reject(Rejection *rejection, Position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
