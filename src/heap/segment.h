// Acyclic segments. A predicate with one rule, of one node and one call, may have fences: arguments
// that it only passes on, and that it says the node is not at. An instance with other fences holds
// of the same heap, if none of them is one of its nodes; and 0 never is.
#pragma once

#include "heap/unfold.h"

bool predicate_is_fence(const Predicate *predicate, int argument);

// Whether the pointer is one of the instance's fences.
bool segment_avoids(const Instance *instance, Term pointer);

// Whether the pointer is certainly no node of the instance, which is one of the heap's or, if it is
// NULL, stands for the chunk at `address`.
bool heap_keeps_outside(const Heap *heap, Term pointer, const Instance *instance, Term address);

// Whether separation alone makes two pointers differ, or the facts do.
bool heap_keeps_apart(const Heap *heap, Term a, Term b);

// For some instance that may be empty and may not, the fact that it is; or TERM_NONE.
Term heap_open_emptiness(const Heap *heap);

// Sets a fence. Nothing is checked.
void segment_set_fence(Instance *instance, int argument, Term pointer);

// If its nodes hold only the exclusive or of their neighbours, turns the segment round, which does
// not change its meaning, and returns true.
bool segment_reverse(Instance *instance);
