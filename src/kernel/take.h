// Taking a written formula out of a state: an entailment with a frame, in every case of the state.
#pragma once

#include "entail/derivation.h"
#include "exec/assertion.h"
#include "kernel/verdict.h"

typedef struct {
  Executor *executor;
  const Advisor *advisor;
  bool is_quick; // gives up where it would need the full prover or a countermodel
} Taker;

typedef struct {
  Verdict verdict;
  // Of a refutation: a model of the state, with only slots and chunks. Its values are 0, or sums
  // of variables that stand for their exclusive or, and differ if their terms do.
  Heap model;
  bool is_leak; // the model has the formula, and more
} Taken;

// If it is proved, appends the cases of what is left. The state is kept.
Taken take_assertion(const Taker *taker, const State *state, const Assertion *assertion,
                     Leftover leftover, States *frames);
