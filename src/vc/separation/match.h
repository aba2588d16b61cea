// The search for a part of a symbolic heap that satisfies a formula. It folds predicates and uses
// lemmas, but does not split the state into cases: see establish.h.
#pragma once

#include "vc/separation/produce.h"

typedef struct {
  SepUse use;
  bool is_exact;     // no block that must be freed may be left
  bool is_reachable; // no address may be guessed
} SepDemand;

// How far a search came. Later ones tell the user more.
typedef enum { SEP_NO_CASE, SEP_UNREADABLE, SEP_MISSING, SEP_LEFT_OVER, SEP_UNPROVED } SepStage;

typedef struct {
  SepStage stage;
  const SepOrigin *origin; // of the part that failed or is left over; may be NULL
} SepMismatch;

// What may let a search that failed succeed.
typedef struct {
  SepAtoms folded;    // instances to unfold, and wands to close
  FoTerms conditions; // to tell cases by
} SepAdvice;

typedef struct {
  Budget *steps;
  bool is_last_try; // the first match is taken, and its claims get all the effort
  SepOutcome outcome;
  SepMismatch mismatch;
  SepAdvice advice;
} SepSearch;

// Sets the search's outcome, whose state is what is left; or else its mismatch and advice.
bool sep_match(SepProver *prover, SepState state, const SepDemand *demand, SepSearch *search);
