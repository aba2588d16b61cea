// Names for inferred predicates, from library/predicates.txt where one there has the same
// structure.
#pragma once

#include "shape/fold.h"

// Names a finished predicate if the library has it. `order` then lists, for each argument of the
// library's, which of this predicate's it is.
bool name_from_library(Arena *arena, Predicate *predicate, int order[MAX_ARITY]);

// What segments are called of a predicate that is called so, or NULL. The caller frees it.
char *name_of_segments(const char *name);

// Gives each predicate that has no name one that no other has.
void name_predicates(Arena *arena, const Predicates *predicates);
