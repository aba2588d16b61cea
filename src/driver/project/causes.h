// The kinds of reason for which a function is unknown, and what a user can do about each.
#pragma once

#include "base/arena.h"

typedef struct {
  const char *title;  // the same for all messages of the kind
  const char *name;   // of the function or construct to blame; may be NULL
  const char *advice; // may be NULL
} Cause;

Cause cause_of(Arena *arena, const char *message);
