// Reuse of predicates that are already defined, in place of inferred ones with the same links.
#pragma once

#include "logic/heap.h"

// Replaces each predicate of the list, there and in the heap, by a known one that has its links and
// gives all that it gives. The known ones then come first in the list.
void predicates_reuse(Arena *arena, const Predicates *known, Predicates *predicates, Heap *heap);

// For each set with the same links, a predicate that gives all the members that any of them gives.
// Those that own blocks from malloc get one of their own, after all those that only borrow.
Predicates predicates_unite(Arena *arena, const Predicates *predicates);
