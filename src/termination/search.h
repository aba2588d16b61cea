// The search for termination arguments.
#pragma once

#include "base/budget.h"
#include "kernel/ranking.h"
#include "logic/term_print.h"

// The best argument found, which may cover only some of the system's cycles. Never NULL. A step of
// the budget is a few hundred multiplications; simple loops take tens, hard ones a few thousand.
const Ranking *termination_search(Arena *arena, const System *system, Budget *budget);

// Why runs stop coming back to a location, as a phrase such as "n - i falls", "sll(x) gets shorter"
// or "(x, y) falls lexicographically, given step >= 1". NULL if the location is on no cycle that
// the argument ranks. `name` gives a variable's name; the size of a structure is "size(sll(x))".
const char *termination_explain(Arena *arena, const System *system, const Ranking *ranking,
                                int location, TermNamer *name, void *context);
