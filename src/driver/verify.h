// The work on one function that has a written contract.
#pragma once

#include "kernel/verdict.h"

Judgement verify_function(Arena *arena, const Program *program, const Function *function,
                          Properties properties);
