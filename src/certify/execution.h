// Writes the scripts that coq/Execution.v follows, by running a program symbolically as it does.
#pragma once

#include "base/budget.h"
#include "certify/heap_program.h"

#include <jansson.h>

// The proof that the program meets its first contract. NULL if none is found; `stuck` is then the
// instruction that could not be passed.
json_t *execution_prove(const HeapProgram *program, Budget *budget, const Action **stuck);
