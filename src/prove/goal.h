// First-order goals, and the search for their proofs.
#pragma once

#include "logic/first_order.h"

// What is known on a path, newest first. Paths share their beginnings.
typedef struct ProveFacts {
  FoTerm *formula;
  const struct ProveFacts *next;
  int count;
} ProveFacts;

// When an axiom is worth giving to a prover: if the problem has any of its symbols, the one that
// was declared last, or all of them.
typedef enum { PROVE_IF_ANY, PROVE_IF_LAST, PROVE_IF_ALL } ProveRelevance;

typedef struct {
  FoTerm *formula;
  FoSorts variables; // it holds for all types in their place
  ProveRelevance relevance;
  FoTerms calls; // one for each symbol and instance in it, that of the last symbol first
} ProveAxiom;
typedef VEC(const ProveAxiom *) ProveAxioms;

typedef struct {
  const ProveFacts *facts;
  FoTerm *formula;
  Position position;
  const char *failure; // what to say if it is not proved
  bool is_lemma;       // induction may help
} ProveGoal;

const ProveFacts *prove_assume(FoLogic *logic, const ProveFacts *facts, FoTerm *formula);
const ProveAxiom *prove_axiom(FoLogic *logic, FoTerm *formula, FoSorts variables,
                              ProveRelevance relevance);

typedef struct ProveSolvers ProveSolvers;

// NULL, with a reason, if Z3 cannot be loaded.
ProveSolvers *prove_solvers_new(Arena *arena, const char **reason);
void prove_solvers_free(ProveSolvers *solvers);

// True only if the formula follows from the facts and axioms.
bool prove_goal(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms, const ProveGoal *goal);

// Whether a short attempt derives a contradiction.
bool prove_is_contradictory(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                            const ProveFacts *facts);
