// What the code compares is what its invariants are likely to compare.
#pragma once

#include "arith/hull.h"
#include "exec/state.h"
#include "shape/generalise.h"

// What is worth keeping in a join of two heaps, at the place of the state.
Hints hints_find(Arena *arena, const Machine *machine, const Generalisation *common,
                 const State *state);
