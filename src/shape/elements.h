// Abstraction of arrays of owned pointers; see heap/elements.h.
#pragma once

#include "exec/state.h"
#include "shape/fold.h"

// Whether the chunk is an array of pointers that is too long to be kept cell by cell.
bool chunk_is_pointer_array(const Chunk *chunk);

// Whether the state is in a loop that frees something.
bool elements_are_being_freed(const Program *program, const State *state);

// Replaces each cell of such an array that is the only way to a structure, with that structure, by
// a run of one element; and joins runs that meet. `named` are the roots that variables hold.
void elements_fold(const Folder *folder, Heap *heap, const Terms *named);
