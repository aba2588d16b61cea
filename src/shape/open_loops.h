// The search for the loop invariants that a written contract leaves open.
#pragma once

#include "kernel/specified.h"

// A guess for each loop of the task's function, with its text; or NULL if there is no open loop, or
// the search does not come to an end.
const Assertion *open_loops_guess(Arena *arena, const Task *task, const Advisor *advisor,
                                  Budget *budget);
