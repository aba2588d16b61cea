// Loops that no run leaves once it has gone round, such as one whose counter moves the wrong way.
// No array is long enough for one, so a fault in it is the function's own, whatever the input.
#pragma once

#include "bugs/search.h"

// Looks at the function's own loops.
BugSearch bugs_search_traps(Arena *arena, const Task *task, int64_t steps);
