// Taking a written formula out of a state: an entailment with a frame, in every case of the state.
#pragma once

#include "entail/derivation.h"
#include "exec/assertion.h"
#include "kernel/verdict.h"

// Only the last looks for countermodels.
typedef enum {
  EFFORT_LEAST, // no unfolding
  EFFORT_QUICK,
  EFFORT_FULL,
} Effort;

typedef struct {
  Executor *executor;
  const Advisor *advisor;
  Effort effort;
} Taker;

typedef struct {
  Verdict verdict;
  // Of a refutation: a model of the state, with only slots and chunks. Its values are 0, or sums
  // of variables that stand for their exclusive or, and differ if their terms do.
  Heap model;
  bool is_leak; // the model has the formula, and more
} Taken;

// Appends the cases of what is left: all of them if it is proved, and some if it is unknown. The
// state is kept.
Taken take_assertion(const Taker *taker, const State *state, const Assertion *assertion,
                     Leftover leftover, States *frames);
