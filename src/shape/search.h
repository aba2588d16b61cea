// The search for proofs of safety: it tries preconditions, predicates and precisions, cheapest
// first.
#pragma once

#include "kernel/check.h"
#include "shape/candidates.h"

typedef struct ShapeSearch ShapeSearch;

ShapeSearch *shape_search_new(Arena *arena, const Task *task, const Guidance *guidance);

// The next proof that the kernel accepts; later ones tend to have more precise invariants. NULL
// once there is nothing left to try, or after a failure if `only_once` is set.
const Checked *shape_search_next(ShapeSearch *search, bool only_once);

// Repeats the search that gave shape_search_next its last proof, from a stronger precondition.
const Checked *shape_search_again(ShapeSearch *search, const Heap *pre);

// Adds to that last proof, which `cases` holds, others that take the branches that it rules out; or
// none, if they cannot all be taken.
void shape_search_cases(ShapeSearch *search, Proofs *cases, const Checked *dead_edges);

// A proof that looks only at the variables that are not in memory, or NULL. It is quick on large
// code.
const Checked *shape_search_without_memory(ShapeSearch *search);

// Whether an attempt has come to code that is not modelled, and so no proof can be found.
bool shape_search_is_hopeless(const ShapeSearch *search);

// What stopped the first attempt that failed, or NULL.
const Finding *shape_search_obstacle(const ShapeSearch *search);

// A proof of CLAIM_DEAD_EDGES, or NULL.
const Checked *shape_search_dead_edges(ShapeSearch *search);

// A proof of CLAIM_DIVERGENCE, or NULL.
const Checked *shape_search_divergence(ShapeSearch *search, const Claim *claim, bool finds_strides,
                                       Budget *budget);

// A proof that follows every path of a whole program to its end, or NULL.
const Checked *shape_search_exhaustive(ShapeSearch *search, int64_t steps);
