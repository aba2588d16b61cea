// The search for recurrent sets. A run that seems endless is followed for a while, and then the
// search for invariants tries to show that no way out can be reached from where it got to.
#pragma once

#include "bugs/search.h"
#include "shape/search.h"

// Refuted, with its counterexample, if one of the inputs or a simpler one like it runs without end.
// The search's task must be a whole program.
Judgement diverge_search(Arena *arena, ShapeSearch *shapes, const Inputs *inputs, int64_t steps);

// The inputs again, with arguments changed so as to break the condition on the proof's
// precondition.
Inputs diverge_break_condition(Arena *arena, const Checked *safety, const Terms *condition,
                               const Inputs *inputs);
