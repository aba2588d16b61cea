// Functions whose annotations describe the heap, and lemmas about the data of such annotations.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

// Whether the function stands for a lemma about lists, sets or maps.
bool heap_contract_is_lemma(const Program *program, const Function *function);

// False, with no judgement, unless the function is such a lemma or its annotations use the heap.
bool heap_contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function, bool is_whole_program, Judgement *judgement);
