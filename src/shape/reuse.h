// Reuse of predicates that are already defined, in place of inferred ones with the same links.
#pragma once

#include "logic/heap.h"

// Replaces each predicate of the list, there and in the heap, by a known one that has its links and
// gives all that it gives. The known ones then come first in the list.
void predicates_reuse(Arena *arena, const Predicates *known, Predicates *predicates, Heap *heap);

// One predicate for each set with the same links, which gives all that any of them gives.
Predicates predicates_unite(Arena *arena, const Predicates *predicates);
