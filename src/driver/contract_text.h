// What a judgement says of written contracts, besides its verdict.
#pragma once

#include "kernel/verdict.h"

// Sets the precondition and the postcondition from the function's clauses.
void contract_show(Arena *arena, Judgement *judgement);

void contract_assume(Arena *arena, Judgement *judgement, const char *text);

// Assumes the program's axioms, and the contracts of those callees that have no body. The other
// callees become premises.
void contract_list_assumptions(Arena *arena, const Program *program, const Function *const *callees,
                               int count, Judgement *judgement);

// As describe_input, and which arguments point into one block.
const char *contract_describe_input(Arena *arena, const Program *program,
                                    const Judgement *refutation);
