// The preconditions of recursive calls.
#pragma once

#include "exec/state.h"

// The part of a calling state's heap that the callee can reach, with its arguments as the slots.
Heap footprint_of_call(Arena *arena, const Machine *machine, const State *call);

// The precondition with more slots, for the values that a postcondition must be able to name: its
// integers, its locals and, if asked for, the pointers in its cells.
Heap footprint_with_ghosts(Arena *arena, const Heap *pre, bool names_pointers);
