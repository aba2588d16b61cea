// The states that executions start from.
#pragma once

#include "exec/state.h"
#include "ir/input.h"

// The start of a whole program: globals initialised, and any arguments, except that `main` has no
// negative argument count. There are no ghosts.
State *start_program(Arena *arena, Machine *machine, const Function *function);

// The start of a function in a precondition, whose slots become the ghosts. The first of them are
// the arguments.
State *start_function(Arena *arena, Machine *machine, const Function *function, const Heap *pre);

// The precondition that asks for nothing: any arguments, and any contents for the writable globals
// that the function can come to use.
Heap start_precondition(Arena *arena, Machine *machine, const Function *function);

// The start of a run that follows a script. A call is taken for a whole program that starts with
// the input's blocks.
State *start_script(Arena *arena, Machine *machine, const Input *input);

// The variables that stand for the bit patterns of floats, in a heap whose first slots are the
// function's parameters.
Terms float_variables(Arena *arena, const Function *function, const Heap *heap);

// Whether the function's first parameters are `argc` and `argv`.
bool function_takes_command_line(const Function *function);
