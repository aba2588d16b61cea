// Putting annotations into the text of a C file, and changing nothing else.
#pragma once

#include "base/file.h"
#include "base/source.h"

#include <stdbool.h>

typedef struct {
  Position position;
  bool is_at_name;  // of a function, whose definition starts somewhere before that
  const char *text; // without the marks of a comment; its lines are indented as they come
} Insertion;

typedef VEC(Insertion) Insertions;

// Those at one place keep their order. New lines end as the file's first does.
FileText insertions_apply(Arena *arena, FileText source, const Insertions *insertions);

// Replaces the file at once, if it still holds `old`. Returns what went wrong, or NULL.
const char *insertions_save(Arena *arena, const char *path, FileText old, FileText text);
