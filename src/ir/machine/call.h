// Frames: calls, returns and the blocks of local variables.
#pragma once

#include "ir/machine/machine.h"

// Pushes a frame and returns its registers, which are 0. The function must have a body.
Value *call_push(Machine *machine, const Function *function);

// These execute the current instruction, and leave the machine at the next one to execute.
void call_execute(Machine *machine);
void call_return(Machine *machine, const Value *result);

// IR_LOCAL and IR_RELEASE.
Value call_add_local(Machine *machine, Num size, const Instruction *local);
void call_release_local(Machine *machine, const Value *pointer);
