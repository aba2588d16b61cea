// The numeric abstract domain of the searches: conjunctions of linear facts over fixed variables.
// Nothing here is trusted.
#pragma once

#include "arith/arith.h"

// What the facts say of `variables` once each is assigned the matching sum of `values`. The
// assignment is simultaneous: the facts and the values may mention the variables.
Terms hull_image(Arena *arena, const Terms *facts, const Terms *variables, const Terms *values);

typedef struct {
  Terms facts;
  Terms sums; // of the variables, to be bounded from above
} Hints;

// Facts over `variables` that both `known` and `added` imply: their common equations, bounds on
// variables and on sums and differences of related variables, and those of their own facts and of
// `hints` that hold in both. `round` counts the joins that made `known`, from 0. Later rounds
// widen, so that any chain of joins soon stops changing.
Terms hull_join(Arena *arena, const Terms *known, const Terms *added, const Terms *variables,
                const Hints *hints, int round);

// Much quicker and weaker forms of those two, for code with many variables. The image keeps the
// facts that need no projection, and bounds; the join keeps the facts and hints that both imply.
Terms hull_coarse_image(Arena *arena, const Terms *facts, const Terms *variables,
                        const Terms *values);
Terms hull_coarse_join(Arena *arena, const Terms *known, const Terms *added, const Terms *hints,
                       int round);
