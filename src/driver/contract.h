// Judging C functions by their ACSL annotations.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

// False, with nothing judged, if the program has no annotations or the function needs heap
// contracts.
bool contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                    const Function *function, bool is_whole_program, Judgement *judgement);

// The provers for a program's annotations, with the session if there is one. NULL after an error.
struct ProveSolvers *contract_open_solvers(Arena *arena, const CheckOptions *options,
                                           Diagnostics *errors);
