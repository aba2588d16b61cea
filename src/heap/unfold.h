// Adding one heap to another, and case analysis on predicate instances.
#pragma once

#include "logic/heap.h"

// Conjoins a copy of `pattern` in new variables, and equates its first `count` slots with
// `actuals`. Its other slots are pushed on the heap's. Returns false if no model is left.
bool heap_conjoin(Arena *arena, Heap *heap, const Heap *pattern, const Term *actuals, int count);

// The size of an instance that is made by this rule.
Term rule_size(const Heap *rule);

typedef struct {
  int instance;
  bool from_hole; // take apart the rule next to the hole, not the one at the root
} Split;

// Appends heaps that together have all the models of `heap`.
void heap_unfold(Arena *arena, const Heap *heap, Split split, Heaps *cases);

// Finds the instance to unfold in order to learn what a root without a chunk points to.
bool heap_find_split(const Heap *heap, Term root, Split *split);

// Finds an instance that can only be empty.
bool heap_find_empty(const Heap *heap, Split *split);

// Renames roots so that each whole block starts at a bare variable.
void heap_align_blocks(Heap *heap);
