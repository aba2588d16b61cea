// Looks for leaks once a run has stopped. A lost block stays lost, so there is no need to sooner.
#pragma once

#include "ir/machine/machine.h"

// Makes the run a violation if a heap block has leaked.
void leaks_check(Machine *machine);

// For a heap block that realloc is asked to move. If it is of the input and no argument, the caller
// is taken to reach it only through memory, since any other pointer to it would be left dangling.
void leaks_let_go(Machine *machine, Block *block);
