// Conjunctions of linear facts over the integers. Every function takes the facts as they are in a
// symbolic state: in any order, with repeats, and with facts about pointers, which it ignores.
// Answers are sound and incomplete, and work is bounded, by a count of steps, for each call.
#pragma once

#include "logic/term_map.h"

// True only if no integers satisfy the facts.
bool arith_contradictory(const Terms *facts);

// True only if the facts imply the goal. May ignore the facts that share no variable with the goal,
// even through other facts, so callers keep their facts consistent.
bool arith_entails(const Terms *facts, Term goal);

typedef struct {
  bool has_low, has_high;
  Num low, high;
} Interval;

// Bounds that the facts imply for a sum.
Interval arith_bounds(const Terms *facts, Term sum);

// Looks for a solution with values near 0, and maps each variable of the facts to a constant.
bool arith_model(Arena *arena, const Terms *facts, TermMap *model);

// Consequences of the facts that mention only the `kept` variables, without redundant ones.
Terms arith_project(Arena *arena, const Terms *facts, const Terms *kept);
