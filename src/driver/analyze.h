// Runs the searches on one function and has the kernel judge what they propose.
#pragma once

#include "kernel/verdict.h"
#include "shape/candidates.h"

// In a whole program, globals start initialised and no precondition is inferred. If the machine
// heeds annotations, a function with a contract is only proved or unknown, and its contract must
// have been understood.
Judgement analyze_task(Arena *arena, const Task *task, const Guidance *guidance);
