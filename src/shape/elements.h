// Abstraction of arrays of owned pointers; see heap/elements.h.
#pragma once

#include "exec/state.h"
#include "shape/fold.h"

// Whether the state is in a loop that frees something, and allocates nothing.
bool elements_are_being_freed(const Program *program, const State *state);

// Replaces each pointer in a column that is the only way to a structure, with that structure, by
// a run of one element; and joins runs that meet. `named` are the roots that variables hold.
void elements_fold(const Folder *folder, Heap *heap, const Terms *named);
