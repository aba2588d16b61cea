// Runs the searches on one function and has the kernel judge what they propose.
#pragma once

#include "kernel/verdict.h"
#include "shape/candidates.h"

// With `is_whole_program`, globals start initialised and no precondition is inferred.
Judgement analyze_function(Arena *arena, const Program *program, const Function *function,
                           Properties properties, bool is_whole_program);

// Likewise on a machine of the caller's, which may heed annotations. A function that then has a
// contract is only proved or unknown, and its contract must have been understood.
Judgement analyze_task(Arena *arena, const Task *task, const Guidance *guidance);
