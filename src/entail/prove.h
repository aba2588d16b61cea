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

// Whether the pointer points into the part that was used, at a place that no slot of the right-hand
// heap names: after a call, nothing would be known of it.
bool attempt_hides(const Entailment *entailment, const Attempt *attempt, Term pointer);

// The first choice that it can prove and that hides the fewest of the other slots, or -1.
int prover_choose(Prover *prover, Arena *arena, const Entailment *choices, int count,
                  Attempt *best);

// Advises as prover_choose does, or else a case analysis.
Advisor prover_advisor(Prover *prover);
