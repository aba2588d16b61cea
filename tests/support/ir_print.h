// The IR as text, for tests and debugging.
#pragma once

#include "ir/ir.h"

// Such as `%3 = load i32 x+8`. A variable's register has its name, and a temporary its number.
char *ir_print_instruction(Arena *arena, const Program *program, const Function *function,
                           const Instruction *instruction);

// The globals, and the functions that have a body and are not models.
char *ir_print_program(Arena *arena, const Program *program);
