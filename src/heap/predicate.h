// Well-formed predicates, and what follows from their definitions.
#pragma once

#include "logic/heap.h"

// Sets the derived members of a predicate and of those it leads to, once all have their rules.
// Returns whether they are well formed: a rule is empty, or has a chunk at its root from which the
// rest of it is reached; its chunks are heap blocks or borrowed; and no fact speaks of a size.
bool predicate_finish(Arena *arena, const Predicate *predicate);

// Makes the predicate for arrays of a finished one that has one argument.
void predicate_add_array(Arena *arena, Predicate *element, Scalar slot);

// The array of a predicate that has arrays, with that many bytes from slot to slot; or else NULL.
const Predicate *predicate_array(const Predicate *element, int64_t stride);
