// Runs the searches on one function and has the kernel judge what they propose.
#pragma once

#include "kernel/verdict.h"

// With `is_whole_program`, globals start initialised and no precondition is inferred.
Judgement analyze_function(Arena *arena, const Program *program, const Function *function,
                           Properties properties, bool is_whole_program);
