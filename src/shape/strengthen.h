// Abduction of facts about numbers: ranges of arguments, lengths of arrays and of lists.
#pragma once

#include "kernel/proof.h"

// Adds to the precondition honest facts that rule out failing states, whose first slots are its
// own. Returns whether it added any.
bool strengthen_precondition(Arena *arena, const Task *task, Heap *pre, const States *failures);
