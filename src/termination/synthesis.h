// Linear ranking functions, one for each case of a component, by linear programming.
#pragma once

#include "termination/prover.h"

// Looks for functions f[0] to f[phases - 1] such that, with d[i] for how far f[i] falls on an edge,
//   d[0] > 0, and d[i] + f[i - 1] > 0 for the later ones, on every edge,
// except that the last condition need only hold with >= on all edges but one, and on that one the
// last function is at least 0. With one phase this is a step of a lexicographic ranking; with more,
// a nested ranking. Over the rationals the search is complete.
//
// Returns f[0] for each of the component's cases in turn, or NULL.
Term *synthesize(Prover *prover, const Component *component, int phases, bool with_ranges);
