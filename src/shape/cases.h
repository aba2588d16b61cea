// Further cases of a precondition, for the branches that it rules out by keeping pointers apart.
#pragma once

#include "kernel/honesty.h"
#include "shape/repair.h"

typedef struct {
  // Proves the task from a precondition, or returns NULL. Sets what that precondition keeps apart.
  const Checked *(*prove)(void *context, const Heap *pre, Aliases *aliases);
  void *context;
} CaseProver;

// Adds to `cases`, which hold the first, until no branch is left out. Returns whether it got there.
bool cases_complete(Arena *arena, Proofs *cases, const Checked *dead_edges, CaseProver prover);
