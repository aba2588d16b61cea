// Decides whether an input describes a start that can really happen. The searches are not trusted.
#pragma once

#include "ir/machine/machine.h"

// Ends the run as RUN_DISCARDED if not.
void validate_input(Machine *machine);

// Whether the input runs `main` as a whole program, so that its parameters are argc, argv and envp.
bool validate_starts_main(const Input *input);
