// Synthesis of a recursive function's postcondition as a predicate of its own. The function is run
// with an unknown predicate G as the postcondition of its calls to itself; each way to return is
// then an assumption `state => G`, and so a rule of G.
#pragma once

#include "kernel/proof.h"
#include "shape/fold.h"

// False unless the function is recursive, has no loop, and leaves a structure at one argument that
// says more than the precondition does.
bool post_predicate_derive(Arena *arena, const Task *task, const Heap *pre, Prover *prover,
                           Budget *budget, Heap *post);
