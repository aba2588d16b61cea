// The functions that the interpreter implements itself.
#pragma once

#include "ir/machine/machine.h"

// Executes the current call, whose result has `type`, or SCALAR_VOID if it is not used.
Value intrinsic_execute(Machine *machine, Intrinsic intrinsic, Scalar type);
