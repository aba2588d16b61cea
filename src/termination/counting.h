// Guesses for the common case, in which the gap in one of a loop's own tests closes.
#pragma once

#include "termination/prover.h"

// A function for each of the component's cases in turn, which no edge raises and which falls on an
// edge that bounds it. NULL if no guess has that property. With `with_ranges`, the ranges of types
// count as tests.
Term *counting_guess(Prover *prover, const Component *component, bool with_ranges);
