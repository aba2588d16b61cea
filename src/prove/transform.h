// Sound ways to replace a goal by simpler ones.
#pragma once

#include "prove/goal.h"

typedef struct {
  const ProveFacts *facts;
  FoTerm *formula;
} ProvePart;
typedef VEC(ProvePart) ProveParts;

// Adds parts that together imply the formula. It splits conjunctions and cases, assumes premises,
// fixes universal variables, and follows `by` and `so`.
void prove_split(FoLogic *logic, const ProveFacts *facts, FoTerm *formula, ProveParts *parts);

// Formulas of which each implies this one: by induction on a premise that is an inductive
// predicate, or on a variable that is data or an integer.
FoTerms prove_inductions(FoLogic *logic, FoTerm *formula);
