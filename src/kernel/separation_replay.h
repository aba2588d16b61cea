// Refutations of heap contracts with data.
#pragma once

#include "kernel/verdict.h"
#include "vc/separation/contract.h"

typedef struct {
  Input input;       // of a call; its heap blocks come before its globals
  SepBindings names; // values for the logical variables of the precondition
} SeparationInput;

// Refuted if the input satisfies the function's written precondition, and in the interpreter then
// violates a property, or returns in a state of which the postcondition is false. `is_admitted` is
// set to whether it satisfies the precondition.
Judgement separation_replay(FoLogic *logic, const SepTheory *theory, const SepContract *contract,
                            const SeparationInput *given, Properties properties, bool *is_admitted);
