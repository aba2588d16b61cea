// Places in the user's files, and errors about them.
#pragma once

#include "base/vec.h"

typedef struct {
  const char *file; // NULL where there is no place
  int line, column; // from 1; columns count bytes
} Position;

// "line 20", or "list.c:20" for a reader who is at `from`, in another file.
const char *position_line_text(Arena *arena, Position position, Position from);

typedef struct {
  Position position;
  const char *message;
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;
