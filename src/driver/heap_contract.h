// Functions whose annotations describe the heap, and lemmas about the data of such annotations.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

Judgement heap_contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                              const Function *function, bool is_whole_program);
