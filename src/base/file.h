// Reading a source file whole.
#pragma once

#include "base/arena.h"

typedef struct {
  const char *text; // followed by a NUL
  size_t length;
  const char *error; // NULL if the file was read
} FileText;

FileText file_read(Arena *arena, const char *path, int most_megabytes);
