// The provers that are at hand, and single attempts by them.
#pragma once

#include "prove/problem.h"
#include "prove/session.h"
#include "prove/z3.h"

struct ProveSolvers {
  Arena *arena;
  VEC(const ProveAttempt *) attempts; // by round, and then in the order of the drivers
  const ProveAttempt *own;            // the first that Z3 makes in this process; may be NULL
  ProveSession *session;              // may be NULL
  ProveZ3 *z3;                        // loaded when first needed
  struct ProveInstances *instances;   // made when first needed, for one declaration
  const ProveAttempt *favourite;      // the last to win in round 1 or 2, in this declaration
  int last_round;                     // for this declaration
  bool is_isolated;
  int serial;
  Ints sources;      // of what the proofs of this declaration were given
  GHashTable *goals; // the hashes of those of this declaration so far
};

typedef enum { PROVE_FAILED, PROVE_PROVED, PROVE_HOPELESS } ProveAnswer;

// Proved only if the prover says that the part holds. Hopeless if it has a model of all that is
// known, so that no other attempt is worth making.
ProveAnswer prove_attempt(FoLogic *logic, ProveSolvers *solvers, const ProveAttempt *attempt,
                          ProveAxioms axioms, ProvePart part);

// The values in a model of Z3's in which this part of the goal may be false, or NULL (values.c).
const char *prove_values(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                         const ProveGoal *goal, ProvePart part);

// What the prover prints, which the caller frees, or NULL.
char *prove_run(ProveSolvers *solvers, const ProveAttempt *attempt, const Problem *problem);
