// Conditions on a function's integer inputs under which its loops end.
#pragma once

#include "kernel/check.h"

typedef VEC(Terms) Conditions;

// A few conjunctions of honest facts, over the variables of the proof's precondition, each of which
// makes the checked system terminate. The weakest come first. They are only proposals: the function
// must be proved again under one.
Conditions conditions_propose(Arena *arena, const Checked *safety);
