// Abstraction of heaps: chunks and instances that no variable names are folded into instances.
#pragma once

#include "entail/prove.h"

typedef struct {
  Arena *arena;
  Prover *prover;
  const Predicates *predicates;
  bool empties_arrays; // the code at hand frees elements, so a null at the end of a run is one that
                       // is done
  Terms kept_elements; // roots that stay out of their arrays
} Folder;

// What becomes of the chunks that a slot, a local or a global points to.
typedef enum {
  NAMED_KEPT,
  // Links that no predicate has are forgotten, and each link to null or to the node itself is
  // written as an empty structure, so that nodes with and without children have one shape.
  NAMED_WIDENED,
  NAMED_LIFTED, // they become the roots of instances
} NamedChunks;

// Folds all the other chunks that it can.
void fold_heap(const Folder *folder, Heap *heap, NamedChunks naming);

// Folds all that can be reached from each pointer in turn into one instance, whatever else points
// into it, except the pointers before it.
void fold_from(const Folder *folder, Heap *heap, const Terms *pointers);

// Removes the atoms that cannot be reached, other than heap blocks if those must be accounted for.
void fold_drop_garbage(Arena *arena, Heap *heap, Leftover leftover);
