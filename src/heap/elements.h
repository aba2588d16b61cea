// Arrays of owned pointers. The instance `each(from, to)` of one of a predicate's arrays has a slot
// at `from`, and again after each stride, for as long as a whole stride fits before `to`. Each slot
// holds a defined pointer, which is the root of an instance of that predicate. The instance holds
// no bytes itself: they stay in the array's chunk, which must go wherever the instance does, and
// which is not written where a slot lies.
#pragma once

#include "logic/heap.h"

static inline bool instance_is_array(const Instance *instance) {
  return instance->head.predicate->element;
}

// Where a structure recurs through arrays, the size of one is the sum of its elements' sizes. That
// of any other is 0.
static inline bool elements_are_counted(const Predicate *array) {
  return array->element->is_recursive && array->element->has_arrays;
}

// These have size 0, for the caller to change.
Instance elements_between(const Predicate *array, Term from, Term to);
Instance elements_one(const Predicate *array, Term address);

// The cell for the slot at an address of the chunk.
Cell elements_slot(const Predicate *array, const Chunk *chunk, Term address);

// Where the last slot ends, if the instance is a whole number of strides.
Term elements_end(const Instance *instance);

// Whether the distance between two pointers with one root is certainly a whole number of strides.
bool elements_are_aligned(const Predicate *array, Term a, Term b);

// How a range of bytes lies to the slots that an instance would have if it were endless.
typedef enum { SLOTS_MISSED, SLOTS_ONE_COVERED, SLOTS_UNCLEAR } SlotContact;
SlotContact elements_contact(const Instance *instance, Term from, Term length, Term *covered);

// Whether a range of bytes certainly meets no slot.
bool elements_avoid(const Heap *heap, const Instance *instance, Term from, Term length);

// Whether an instance holds with no memory at all: it has no slots, or they are all null.
bool elements_own_nothing(const Heap *heap, const Instance *instance);

// Whether each array of owned pointers has its chunk in the heap.
bool elements_have_chunks(const Heap *heap);
