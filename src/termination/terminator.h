// Terminator (Cook, Podelski and Rybalchenko, PLDI 2006): the general method, which needs no single
// function that ranks a whole loop.
#pragma once

#include "termination/prover.h"

// Looks for a disjunctively well-founded transition invariant at the component's first case, and
// applies it. Returns whether it did.
bool terminator_prove_cut(Prover *prover, const Component *component);
