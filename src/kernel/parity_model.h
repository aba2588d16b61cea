// Models in which values are sums over GF(2) of independent variables, so that two values are equal
// only if their terms are. They refute what the full prover cannot read, such as exclusive or.
#pragma once

#include "base/budget.h"
#include "entail/derivation.h"

// Whether the left-hand heap, a model with only slots and chunks, satisfies the right-hand one.
// Also true if the budget runs out.
bool parity_model_satisfies(Arena *arena, const Entailment *entailment, Budget *budget);

// Looks for a small model of `left` that satisfies none of the choices.
bool parity_model_refute(Arena *arena, const Heap *left, const Entailment *choices, int count,
                         Budget *budget, Heap *model);
