// Invariants that support a ranking, for cases that know more than their locations do.
#pragma once

#include "termination/prover.h"

// Adds to the facts of those cases. Returns whether it found anything new.
bool strengthen_invariants(Prover *prover, const Ints *cases);
