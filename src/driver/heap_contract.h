// Functions whose annotations describe the heap, and lemmas about the data of such annotations.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

// False, with no judgement, if the function is none of those, or is a whole program of which no
// annotation is asked about.
bool heap_contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function, bool is_whole_program, Judgement *judgement);
