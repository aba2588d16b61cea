// The graph of coq/Termination.v: the cases that a termination argument ends with, each with its
// invariant, and the edges that Coq computes between them.
#pragma once

#include "certify/system_tree.h"
#include "kernel/ranking.h"

typedef struct {
  int source, target; // nodes
  LinearFacts facts;
  const Terms *updates;
} RefinedEdge;

typedef struct {
  Arena *arena;
  NumberedSystem *system;
  Ints cases; // of each node; node 0 is at the new first location, and has none
  VEC(RefinedEdge) edges;
} Refinement;

// Fills in the nodes and the edges, and returns the list of nodes. NULL if arithmetic fails.
json_t *refinement_tree(Refinement *refinement, const CaseGraph *graph);

// A sum over the target's numbered variables, as its value after the updates.
Term sum_after(const Terms *updates, Term sum);

// The hints for Coq's `all_follow`, or NULL if one is not found.
json_t *hints_tree(const LinearFacts *facts, const LinearFacts *goals);

// Likewise, for the goals that a sum falls from 0 or more.
json_t *fall_hints(const LinearFacts *facts, Term before, Term after);

// The tree of a refutation of the facts, or NULL if none is found.
json_t *contradiction_tree(const LinearFacts *facts);

LinearFacts facts_concatenate(Arena *arena, const LinearFacts *first, const LinearFacts *second);
