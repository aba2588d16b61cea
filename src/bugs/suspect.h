// What the end of a walk says of the function.
#pragma once

#include "explore/explore.h"

// Whether the walk met a fault that a larger input would not avoid, or lost a block; the second is
// then made its obstacle. The caller holds each block of the input, but that at `released`.
bool suspect_walk(Arena *scratch, const Task *task, bool has_inputs, const Walk *walk,
                  Term released);
bool suspect_leaks(Arena *scratch, const Task *task, const Walk *walk, Term released);

// A twin of such a walk goes on with a larger block, and will tell whether that helps.
bool suspect_lacks_room_in_input(const Walk *walk);

// Of a block that the function made, with a size that it worked out.
bool suspect_overruns_computed_size(const Walk *walk);
