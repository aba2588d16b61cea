// Summaries of predicates hold by induction on derivations: they are closed under every clause.
#pragma once

#include "entail/calculus/sequent.h"

// Gets a clause's body with each atom in one of its cases; the slots are the head's arguments.
typedef bool OutcomeVisitor(void *context, const Sequent *outcome);

// Visits each outcome of a clause that is not evidently inconsistent, until `visit` is false.
// `steps` is decreased by the work, and it is false too once that is negative.
bool clause_each_outcome(Arena *arena, const Symbol *symbol, const Clause *clause, int64_t *steps,
                         OutcomeVisitor *visit, void *context);

// Whether the outcome is certainly in the situation.
bool situation_covers(const Situation *situation, const Sequent *outcome);

// Whether the summaries of all predicates are true.
bool summary_holds(Arena *arena, const Theory *theory);
