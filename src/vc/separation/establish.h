// Taking what a formula describes from a state, with the case splits and unfoldings that it needs.
#pragma once

#include "vc/separation/match.h"

// The outcomes cover every execution that comes to the state. On failure, sets the mismatch.
bool sep_try_establish(SepProver *prover, SepState state, const SepDemand *demand,
                       SepOutcomes *outcomes, SepMismatch *mismatch);

// For messages: "the postcondition", "is not established", and the place that asks for it.
typedef struct {
  const char *role, *failure;
  Position position;
} SepPurpose;

SepFailure sep_explain(const SepProver *prover, SepMismatch mismatch, SepPurpose purpose);

// Like sep_try_establish, but a failure ends the proof.
SepOutcomes sep_establish(SepProver *prover, SepState state, const SepDemand *demand,
                          SepPurpose purpose);

// Unfolds an instance, or puts its hole back into a wand. False if the hole is not at hand.
bool sep_open(SepProver *prover, SepState state, const SepAtom *folded, SepStates *states);

// Removes memory that, with any heap that satisfies the wand's hole, satisfies its whole.
bool sep_package(SepProver *prover, SepState *state, const SepAtom *wand, Budget *steps);
