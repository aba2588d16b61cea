// The checker of functions with written contracts, and the only source of their verdicts.
//
// The body is one verification condition, and a round of each loop is another, which knows nothing
// but the invariant. A condition with a checked countermodel, or a race, is a refutation.
#pragma once

#include "kernel/proof.h"
#include "kernel/take.h"

// `models` has one for each finding: a countermodel as in Taken, or a heap with no slots.
typedef struct {
  Judgement judgement;
  Heaps models;
} Ruling;

// Is shown a state at the head of a loop that its guess was not found to cover.
typedef void Learner(void *context, const Taker *taker, int loop, const State *state);

// Stand-ins, by loop, for the invariants that are left open. Each describes the whole heap. The
// learner, if there is one, may replace them as the checker goes.
typedef struct {
  const Assertion *invariants;
  Learner *learner;
  void *context;
} Guesses;

// A failure that depends on a guess is unknown. Without guesses, a loop whose invariant is left
// open is run for a few rounds.
Ruling specified_judge(Arena *arena, const Task *task, const Guesses *guesses, Effort effort,
                       const Advisor *advisor, Budget *budget);
