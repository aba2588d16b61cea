// Conjunctions of linear facts over the integers. Every function takes the facts as they are in a
// symbolic state: in any order, with repeats, and with facts about pointers, which it ignores.
// Answers are sound and incomplete, and work is bounded, by a count of steps, for each call.
#pragma once

#include "arith/interval.h"
#include "logic/term_map.h"

// Whether a fact is one of those that are not ignored.
static inline bool arith_is_numeric(Term fact) {
  return !term_root(fact) && term_kind(fact) != TERM_CALLBACK;
}

// True only if no integers satisfy the facts.
bool arith_contradictory(const Terms *facts);

// True only if the facts imply the goal. May ignore the facts that share no variable with the goal,
// even through other facts, so callers keep their facts consistent.
bool arith_entails(const Terms *facts, Term goal);

// Bounds that the facts imply for a sum.
Interval arith_bounds(const Terms *facts, Term sum);

// Looks for a solution with values near 0, and maps each variable of the facts to a constant.
bool arith_model(Arena *arena, const Terms *facts, TermMap *model);

// Consequences of the facts that mention only the `kept` variables, without redundant ones.
Terms arith_project(Arena *arena, const Terms *facts, const Terms *kept);
