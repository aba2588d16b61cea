// The search for inputs that break a function, by symbolic execution of single paths.
#pragma once

#include "explore/explore.h"
#include "kernel/verdict.h"

typedef VEC(Input) Inputs;

typedef struct {
  bool is_refuted;
  Judgement judgement; // the kernel's, if refuted
  Input input;
  bool is_cut_short;    // by the budget
  bool is_exhaustive;   // every path was followed to its end, and none met an obstacle
  Inputs long_runs;     // inputs of some walks that did not end
  Inputs own_long_runs; // those that took a branch after which no walk ended
} BugSearch;

// Whether a precondition has any say: in an argument, or in a global that can change.
bool bugs_has_inputs(const Task *task);

// Keeps `long_runs` only for a whole program.
BugSearch bugs_search(Arena *arena, const Task *task, int64_t steps);

// Also follows walks that leap over the rounds of loops; see explore/leap.h.
BugSearch bugs_search_far(Arena *arena, const Task *task, int64_t steps);

// For a function with no honest proof of safety. A walk that was cut short excuses no overrun of a
// block whose size the function works out; and no memory fault, if a proof `excludes_branch`.
BugSearch bugs_search_sternly(Arena *arena, const Task *task, int64_t steps, bool excludes_branch);

// Any input that meets the obstacle, be the fault the function's or the input's. With a line of 0,
// any fault of that property will do.
BugSearch bugs_search_example(Arena *arena, const Task *task, int64_t steps, Property property,
                              int line);

// Finds just the long runs, of a function that is not a whole program.
BugSearch bugs_search_long_runs(Arena *arena, const Task *task, int64_t steps);

// Has the kernel replay the input, and keeps the result if it is a refutation.
bool bugs_try_input(Arena *arena, const Task *task, const Input *input, int64_t steps,
                    BugSearch *result);
