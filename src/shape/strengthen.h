// Abduction of facts about numbers: ranges of arguments, lengths of arrays and of lists.
#pragma once

#include "shape/analysis.h"

// Adds to the precondition honest facts that rule out the failing states of an analysis. Returns
// whether it added any.
bool strengthen_precondition(Arena *arena, const Task *task, Heap *pre, const Analysis *analysis);
