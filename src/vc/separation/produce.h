// Adding what a formula describes to a state, and unfolding, which does that for an instance.
#pragma once

#include "vc/separation/state.h"

// A formula at one place.
typedef struct {
  const SepFormula *formula;
  SepBindings bindings;
  SepAtoms old; // the memory that `\old` reads
} SepUse;

// One way in which a formula was added to a state, or taken from it.
typedef struct {
  SepState state;
  SepBindings bindings; // with the formula's names and the variables of its case
  int index;            // of the case
  SepAtoms chunks;      // that it describes
} SepOutcome;
typedef VEC(SepOutcome) SepOutcomes;

// Variables that are not bound get arbitrary values.
SepOutcome sep_produce_case(SepProver *prover, SepState state, SepUse use, int index);
// Leaves out cases that plainly contradict the state.
SepOutcomes sep_produce(SepProver *prover, SepState state, SepUse use);

SepStates sep_unfold(SepProver *prover, SepState state, const SepAtom *instance);

// Unfolds each instance at the pointer of which only one case is left.
void sep_unfold_decided(SepProver *prover, SepState *state, FoTerm *pointer);

// An instance, or else a wand, whose first object the address points into; NULL if there is none.
// The solver is asked only if `is_thorough`.
const SepAtom *sep_find_folded(SepProver *prover, const SepState *state, FoTerm *address,
                               bool is_thorough);

// Whether the chunk owns no memory.
bool sep_is_empty(SepProver *prover, const SepState *state, const SepAtom *chunk);

// The failure for a part of a formula that reads memory which no chunk plainly holds.
SepFailure sep_unreadable(const SepProver *prover, const SepOrigin *origin);
