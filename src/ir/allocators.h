// Calls through the pointers of an allocator table, such as `hooks->allocate(size)`.
#pragma once

#include "ir/ir.h"

// Gives each such call of a linked program, as its operand b, the one allocating or freeing
// function of the program that fits it, or else malloc or free. That is only a hint: a precondition
// may then ask that the pointer does what this function does.
void allocators_presume(Program *program);

// It presumes only a function that does little but allocate or free, and whose address is taken.
bool allocators_may_be_presumed(const Program *program, const Function *function);

// For each function, whether its address is taken.
const bool *allocators_find_taken(Arena *arena, const Program *program);
