// Abstraction of heaps: chunks and instances that no variable names are folded into instances.
#pragma once

#include "entail/prove.h"

typedef VEC(const Predicate *) Predicates;

typedef struct {
  Arena *arena;
  Prover *prover;
  const Predicates *predicates;
} Folder;

// Folds all that the slots, locals and globals do not point to directly. With `lifts_named`, a
// chunk that they do point to may become the root of an instance too.
void fold_heap(const Folder *folder, Heap *heap, bool lifts_named);

// Writes each link of a node to null, or to itself, as an empty structure, so that nodes with and
// without children have one shape.
void fold_widen_null_links(const Folder *folder, Heap *heap);

// Folds all that can be reached from each pointer in turn into one instance, whatever else points
// into it, except the pointers before it.
void fold_from(const Folder *folder, Heap *heap, const Terms *pointers);

// Removes the atoms that cannot be reached, other than heap blocks if those must be accounted for.
void fold_drop_garbage(Arena *arena, Heap *heap, Leftover leftover);
