// Hands out the input's choices.
#pragma once

#include "ir/machine/machine.h"

// The input must be valid.
void choices_start(Machine *machine);
void choices_finish(Machine *machine);

// The current instruction's next choice, wrapped into the range of `type`.
Num choices_next(Machine *machine, Scalar type);
