// The search for faults and endless runs of a whole program, or of a function with no inputs, by
// running it on random choices.
#pragma once

#include "bugs/search.h"

// Sets `result` if a run is a refutation. Adds to its `long_runs` some inputs whose runs did not
// end.
void bugs_fuzz(Arena *arena, const Task *task, int64_t steps, BugSearch *result);
