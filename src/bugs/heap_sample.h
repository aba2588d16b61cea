// Small random inputs that may satisfy a heap precondition.
#pragma once

#include "kernel/separation_replay.h"

// The same seed gives the same input. `size` bounds its nodes, and the lengths of its arrays and
// sequences. False if none was found. The theory's logic is not changed: terms go in `logic`.
bool heap_sample(FoLogic *logic, const SepTheory *theory, const SepContract *contract,
                 const Function *function, uint32_t seed, int size, SeparationInput *sample);
