// Looks for leaks once a run has stopped. A lost block stays lost, so there is no need to sooner.
#pragma once

#include "ir/machine/machine.h"

// Makes the run a violation if a heap block has leaked.
void leaks_check(Machine *machine);
