// Abstraction of the data in arrays: only the cells that the code is about to use are worth
// keeping.
#pragma once

#include "exec/state.h"

// Forgets the elements of arrays, other than pointers, terminators and those that a variable
// indexes.
void cells_forget_stale(Arena *arena, State *state);

// How many cells of the heap have a known value.
int cells_count_known(const Heap *heap);

bool chunk_is_array(const Chunk *chunk);

// The strings that the code may be walking through an array of pointers, as in `argv[i][j]`; or
// the structures of any kind. Out of the array, they have sizes.
Terms cells_current_elements(Arena *arena, const State *state, bool of_any_kind);
