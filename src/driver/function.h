// The work on one function of a program, by the method that suits it.
#pragma once

#include "driver/check.h"

// Returns a new record; see report/record.h.
json_t *function_judge(const CheckOptions *options, const Program *program,
                       const Function *function);
