// Facts that share no variable, even through other facts, can be solved apart.
#pragma once

#include "logic/term.h"

typedef VEC(Terms) Slices;

// The numeric facts that have variables, in connected groups.
Slices slice_all(Arena *arena, const Terms *facts);

// The numeric facts that are connected to the variables of any of the terms.
Terms slice_around(Arena *arena, const Terms *facts, const Terms *terms);
