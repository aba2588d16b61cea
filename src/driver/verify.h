// The work on one function that has a written contract.
#pragma once

#include "base/budget.h"
#include "ir/ir.h"
#include "kernel/verdict.h"

Judgement verify_function(Arena *arena, const Program *program, const Function *function,
                          Properties properties);

// Proves it, if that needs no search and fits the budget; any other verdict is not final.
Judgement verify_quickly(Arena *arena, const Program *program, const Function *function,
                         Properties properties, Budget *budget);

// One for each loop, of use for those whose invariants are left open; NULL if none are found.
const Assertion *verify_guess_invariants(Arena *arena, const Program *program,
                                         const Function *function);
