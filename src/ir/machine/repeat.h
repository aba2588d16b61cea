// Notices that a run has come back to a state that it was in, and so will never end.
#pragma once

#include "ir/machine/machine.h"

// Sets `watches`, which the two functions that watch need.
void repeat_start(Machine *machine);
void repeat_finish(Machine *machine);

// The current frame has just jumped back from `jump`.
void repeat_watch_loop(Machine *machine, const Instruction *jump);

// The current frame has just been entered.
void repeat_watch_call(Machine *machine);

// The states seen in frames from `depth` on no longer count: the frames ended or, for 0, the input
// moved on to other choices.
void repeat_forget(Machine *machine, int depth);
