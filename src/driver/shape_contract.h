// The work on a function whose annotations, or whose callees', speak of shapes and linear
// arithmetic.
#pragma once

#include "driver/analyze.h"

// Unknown, and `is_understood` false, if the annotations say more than that.
Judgement shape_contract_judge(Arena *arena, const Program *program, const Function *function,
                               Properties properties, bool is_whole_program, Guidance guidance,
                               bool *is_understood);
