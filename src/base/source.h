// Places in the user's files, and errors about them.
#pragma once

#include "base/vec.h"

typedef struct {
  const char *file; // NULL where there is no place
  int line, column; // from 1; columns count bytes
} Position;

typedef struct {
  Position position;
  const char *message;
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;
