// Abduction of the size of an array that is indexed as a matrix.
#pragma once

#include "shape/analysis.h"

// The rows and columns, as inputs of the precondition, within which the state's newest product
// lies. The area is TERM_NONE if there are none.
Grid grid_of_newest_product(const Heap *pre, const State *state);

// Gives a grid to each array of the precondition that was overrun after a product was computed.
// Returns whether there was one.
bool grids_assume(Arena *arena, Heap *pre, const Analysis *analysis);
