// Guesses for loops that shift a machine integer left until its bits run out.
#pragma once

#include "termination/prover.h"

// Applies a RANKING_DOUBLING step that makes some edge of the component cease to recur, if it finds
// one.
bool doubling_prove(Prover *prover, const Component *component);
