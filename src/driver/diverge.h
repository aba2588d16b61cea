// The search for recurrent sets. A run that seems endless is followed for a while, and then the
// search for invariants tries to show that no way out can be reached from where it got to.
#pragma once

#include "shape/search.h"

// A checked claim of divergence for one of the inputs, or for a simpler one like it; or NULL.
const Checked *diverge_search(Arena *arena, ShapeSearch *shapes, const Input *inputs, int count,
                              Budget *budget);
