// The search for derivations of entailments and for frames. Nothing here is trusted.
#pragma once

#include "base/budget.h"
#include "entail/derivation.h"

typedef struct Prover Prover;

// The prover spends a step of the budget on each subgoal.
Prover *prover_new(Arena *arena, Budget *budget);

typedef struct {
  Derivation derivation;
  Heap frame; // the left-hand heap without the atoms that were used
  bool has_hint;
  Split hint; // after a failure: a case analysis that may help
} Attempt;

// Looks for a derivation with no case analysis. A segment whose end the right-hand heap leaves open
// is made as long as it can be.
bool prover_prove(Prover *prover, Arena *arena, const Entailment *entailment, Attempt *attempt);

// Advises the first choice that it can prove, or else a case analysis.
Advisor prover_advisor(Prover *prover);
