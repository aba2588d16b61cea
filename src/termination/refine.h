// Ways to split a component that has no linear ranking into pieces that may. Each returns whether
// it changed the graph.
#pragma once

#include "termination/prover.h"

// Splits edges that are not convex: at disequations, and at the choice whether a value wraps round.
bool refine_edges(Prover *prover, const Component *component);

// Splits cases by the conditions under which their edges can be taken.
bool refine_by_guards(Prover *prover, const Component *component);

// Splits cases by whether the sums that their guards test are rising or falling.
bool refine_by_trends(Prover *prover, const Component *component);

// Splits cases by the order of variables whose values flow into one another.
bool refine_by_order(Prover *prover, const Component *component);

// Splits cases by the edge that led to them.
bool refine_by_arrival(Prover *prover, const Component *component);
