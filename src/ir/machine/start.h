// Builds the first state of a run from its input.
#pragma once

#include "ir/machine/machine.h"

// The input must be valid.
void start_run(Machine *machine);
