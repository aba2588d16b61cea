// Sound ways to replace a goal by simpler ones.
#pragma once

#include "prove/problem.h"

// Adds parts that together imply the formula. It splits conjunctions and cases, assumes premises,
// fixes universal variables, and follows `by` and `so`.
void prove_split(FoLogic *logic, const ProveFacts *facts, FoTerm *formula, ProveParts *parts);

// An equivalent formula that may split further, as a predicate's definition does; or NULL.
FoTerm *prove_unfold(FoLogic *logic, FoTerm *formula);

// The part in each case of the newest disjunction among its facts; none if there is no such fact.
// With `of_paths`, only one that joins paths counts.
ProveParts prove_cases(FoLogic *logic, ProvePart part, bool of_paths);

// The formula with calls of recursive functions on known values worked out; NULL if it has none.
FoTerm *prove_compute(FoLogic *logic, FoTerm *formula);

// Formulas of which each implies this one, the likeliest first: by induction on a premise that is
// an inductive predicate, or on a variable that is data or an integer. Without `is_eager`, only on
// premises and on data that a function takes apart.
FoTerms prove_inductions(FoLogic *logic, FoTerm *formula, bool is_eager);
