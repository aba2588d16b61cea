// Finds the refutations that coq/Linear.v checks: Farkas multipliers, under case splits.
#pragma once

#include "logic/term.h"

// A fact exactly as Coq has it: unlike a Term that is a fact, it is not normalised. Every variable
// stands for an integer, whatever its sort.
typedef struct {
  TermKind kind; // TERM_NONNEGATIVE, TERM_EQUATION or TERM_DISEQUATION
  Term sum;
} LinearFact;

// In the order of Coq's list, so that the index of a fact is its position.
typedef VEC(LinearFact) LinearFacts;

typedef struct {
  Num factor;
  int position;
} Multiplier;

typedef struct Refutation {
  enum {
    REFUTATION_FARKAS, // `Times factor position` for each multiplier, then `Absurd`
    REFUTATION_SPLIT,  // `Split sum above below`
    REFUTATION_DIFFER, // `Differ position above below`
  } kind;
  VEC(Multiplier) multipliers;
  Term sum;
  int position;
  struct Refutation *above, *below;
} Refutation;

// Of a truth value, an inequality, an equation or a disequation.
LinearFact linear_fact_of(Term fact);

// As Coq's `fact_not`.
LinearFact linear_fact_not(LinearFact fact);

// For Coq's `refutes`. NULL if integers satisfy the facts, or if a fixed number of steps runs out.
Refutation *linear_refute(Arena *arena, const LinearFacts *facts);

// For Coq's `implies`; NULL likewise.
Refutation *linear_imply(Arena *arena, const LinearFacts *facts, LinearFact goal);

// Whether the refutation needs the fact at that position.
bool refutation_uses(const Refutation *refutation, int position);
