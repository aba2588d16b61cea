// Predicates for structures that a function builds, where no traversal of an input gives them away.
#pragma once

#include "shape/fold.h"
#include "shape/roles.h"

typedef enum {
  DETAIL_LINKS,    // every link that has a role
  DETAIL_DATA,     // and the tags, which take few values
  DETAIL_BACKBONE, // only the links that own
  DETAIL_DENSE,    // the pointers of an array are not null
} Detail;

// Appends a predicate for each kind of block that the samples show in a recursive structure.
// Returns whether they differ from those of DETAIL_LINKS, or that is the detail.
bool synthesise_predicates(Arena *arena, const Samples *samples, FieldRole **roles, Detail detail,
                           Predicates *predicates);
