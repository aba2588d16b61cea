// The only source of the verdict "refuted" on ACSL annotations.
#pragma once

#include "base/budget.h"
#include "kernel/verdict.h"
#include "vc/c/term.h"

// Refuted if the input meets the function's precondition and, replayed in the interpreter, faults
// or breaks a clause. Terms are made in the theory's arena, and the judgement's texts in `arena`.
Judgement contract_replay(Arena *arena, CTheory *theory, const Input *input, Properties properties,
                          Budget *budget);
