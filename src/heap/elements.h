// Arrays of owned pointers. The instance `each(from, to)` of a predicate's `array` says that each
// pointer-sized slot from `from` to before `to` is defined, and is the root of an instance of that
// predicate. It holds no bytes itself: they stay in the array's chunk, which must go wherever the
// instance does, and which is not written where an instance lies.
#pragma once

#include "logic/heap.h"

static inline bool instance_is_array(const Instance *instance) {
  return instance->head.predicate->element;
}

Instance elements_between(const Predicate *element, Term from, Term to);

// The cell for the slot at an address of the chunk.
Cell elements_slot(const Predicate *array, const Chunk *chunk, Term address);

// Whether the distance between two pointers with one root is certainly a whole number of slots.
bool elements_are_aligned(const Predicate *array, Term a, Term b);

// Whether an instance holds with no memory at all: it has no slots, or they are all null.
bool elements_own_nothing(const Heap *heap, const Instance *instance);

// Whether each array of owned pointers has its chunk in the heap.
bool elements_have_chunks(const Heap *heap);
