// Inductive lemmas between different predicates, such as that a doubly linked list is a list.
#pragma once

#include "logic/heap.h"

// Weakens the heap: each instance of a predicate that `wanted` has no use for becomes one, of the
// same size, of a predicate that it has, if the full prover shows that. Returns whether any did.
// Then the heap has instances of its own, and shares the rest.
bool heap_convert(Arena *arena, Heap *heap, const Heap *wanted);
