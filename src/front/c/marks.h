// Marks are comments such as /* surefoot: forever */. One that has a line to itself is about the
// next line; any other is about its own.
#pragma once

#include "front/c/unit.h"

typedef enum {
  MARK_FOREVER, // the loop is meant to run for ever
  MARK_HOLDING, // the function may return with what it acquired
} MarkKind;

typedef struct {
  MarkKind kind;
  Position position; // on the line that it is about
} Mark;

struct Marks {
  VEC(Mark) unused;
};

// The marks outside system headers. Adds an error for each that has no meaning.
Marks *marks_find(const Unit *unit);

// Whether a mark of that kind is about the line. Only the first to ask gets it.
bool marks_take(Marks *marks, MarkKind kind, Position position);
