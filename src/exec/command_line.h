// What `main` finds behind `argv` and `envp`.
#pragma once

#include "exec/state.h"

// Gives the start of a whole program the arrays that its `main` may read, with any strings.
void command_line_add(Arena *arena, Machine *machine, State *state);
