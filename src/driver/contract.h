// Judging C functions by their ACSL annotations.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

// For a function that annotations concern, and that needs no heap contract.
Judgement contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function, bool is_whole_program);

// The provers for a program's annotations, with the session if there is one, to be opened before
// workers are forked. NULL if it has no annotations or is only to be parsed, and after an error.
// For a program that is only parsed, each annotation that is not understood is an error.
struct ProveSolvers *contract_open(Arena *arena, const CheckOptions *options,
                                   const Program *program, Diagnostics *errors);
// Saves the session. The provers may be NULL.
void contract_close(struct ProveSolvers *solvers, Diagnostics *errors);
