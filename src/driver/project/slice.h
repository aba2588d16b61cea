// A function and all that it reaches, as a program of its own. The analysis sees nothing else, so
// the keys of the slice's roots cover all that its verdict can depend on.
#pragma once

#include "driver/project/web.h"

// A stand-in says which of a piece's lines is meant, and so stays the same when the piece moves.
enum { FIRST_STAND_IN = 173000000 };

typedef struct {
  const Piece *piece;
  int first; // the stand-in for its first line
} StandIns;

typedef struct {
  Program *program; // the first root is its first function
  VEC(StandIns) stand_ins;
  int stand_in_end;
} Slice;

// `roots` are a function, and perhaps the one that runs at exit.
Slice slice_make(Arena *arena, const Web *web, const Ints *roots, bool has_stand_ins);

// Names something among what `roots` reach that cannot be linked; NULL if all can.
const char *slice_obstacle(Arena *arena, const Web *web, const Ints *roots);

// The units that define what `roots` reach, or hold contracts for it. The first root's comes first.
Objects slice_units(Arena *arena, const Web *web, const Ints *roots);
