// Concrete inputs for symbolic walks.
#pragma once

#include "explore/explore.h"

// An input that should follow the walk; false if its conditions were not solved.
bool witness_of_walk(Arena *arena, const Explorer *explorer, const Walk *walk, Input *input);

// Gives `main` a command line of as many words as its first argument says.
void witness_add_command_line(Arena *arena, const Program *program, Input *input);

// The entry for a site, which is added if there is none.
Choices *witness_choices(Arena *arena, Input *input, const Instruction *site);
