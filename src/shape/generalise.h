// Anti-unification: the common shape of two heaps, with a variable wherever their numbers differ.
#pragma once

#include "logic/heap.h"

typedef struct {
  bool finds_strides; // keep congruences of all integers, not only of offsets
  bool merges_null;   // null and a pointer to nothing that the heap has are the same shape
  bool forgets_sizes; // keep only whether a structure is empty
} Likeness;

typedef struct {
  Heap shape;      // in new variables, with facts about pointers and emptiness only
  Terms variables; // its integer variables
  Terms values[2]; // what they are in each heap
  bool constant_cells_differ;
} Generalisation;

// False if the heaps have different shapes. They may be the same heap.
bool generalise(Arena *arena, const Heap *a, const Heap *b, Likeness likeness,
                Generalisation *result);
