// What a run has acquired and not yet released.
#pragma once

#include "ir/machine/machine.h"

// The current instruction calls a function of a pair.
void held_note_call(Machine *machine, const Function *callee);

// Ends the run, since the oldest object that it holds will not be released. `what` is a clause such
// as "this loop never ends".
_Noreturn void held_fault(Machine *machine, const char *what);
