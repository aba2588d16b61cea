// Abstraction by a written loop invariant: the part of a state that it describes is replaced by it.
#pragma once

#include "entail/prove.h"
#include "kernel/written.h"

// A state that the written invariant leaves of another, and the disjunct that it has.
typedef struct {
  State *state;
  int disjunct;
} Restated;

typedef VEC(Restated) Restatements;

// Of the variables that the loop changes, only what the invariant says is kept; the other variables
// and the other memory stay as they are. False if the invariant was not shown to hold.
bool given_restate(Arena *arena, const Program *program, Prover *prover, const WrittenCase *written,
                   const State *state, Restatements *results);
