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
// was declared last (of one of its triggers, if it has any), or all of them.
typedef enum { PROVE_IF_ANY, PROVE_IF_LAST, PROVE_IF_ALL } ProveRelevance;

typedef struct {
  FoTerm *formula;
  FoSorts variables; // it holds for all types in their place
  ProveRelevance relevance;
  FoTerms calls; // one for each symbol and instance in it
  int openers;   // so many of them, from the first, make it relevant each by itself
  bool is_lemma; // it defines nothing, so some attempts do without it
  bool is_from_library;
  const char *path; // by which drivers know it; may be NULL
  int source;       // the number of what proves it, or 0
} ProveAxiom;
typedef VEC(const ProveAxiom *) ProveAxioms;

// Terms whose values may tell the user why a goal fails.
typedef struct {
  const char *name;
  FoTerm *term;
} ProveValue;
typedef VEC(ProveValue) ProveShown;

typedef struct {
  const ProveFacts *facts;
  FoTerm *formula;
  Position position;
  const char *failure; // what to say if it is not proved
  bool is_lemma;       // so that any induction is worth a try
  ProveShown shown;    // besides the formula's own variables
} ProveGoal;

const ProveFacts *prove_assume(FoLogic *logic, const ProveFacts *facts, FoTerm *formula);
ProveAxiom *prove_axiom(FoLogic *logic, FoTerm *formula, FoSorts variables,
                        ProveRelevance relevance);

typedef struct ProveSolvers ProveSolvers;

// The provers of the named drivers, or with none the usual ones, and the session in that
// file, which may be NULL. It is opened before workers are forked. NULL after an error.
ProveSolvers *prove_solvers_open(Arena *arena, Strings names, const char *session_file,
                                 Diagnostics *errors);
// Saves the session, with what the workers added to it.
void prove_solvers_close(ProveSolvers *solvers, Diagnostics *errors);

// From now on Z3 runs only in child processes, which is slower but survives its crashes.
void prove_solvers_isolate(ProveSolvers *solvers);

// These go around the goals of one declaration, whose answers then depend on no other's. The first
// returns NULL, or why no prover can be run.
const char *prove_begin(ProveSolvers *solvers, const char *file, const char *name);
void prove_end(ProveSolvers *solvers);
// The sources of the axioms and definitions that its proofs so far were given.
Ints prove_sources(const ProveSolvers *solvers);
// Leaves out the longest attempts for the rest of the declaration.
void prove_hurry(ProveSolvers *solvers);

// True only if the formula follows from the facts and axioms. Otherwise `values`, unless it is
// NULL, may be set to those of a case that the prover could not rule out, as in "n = 0, i = -1".
bool prove_goal(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms, const ProveGoal *goal,
                const char **values);

// The same with only the first round of attempts, for a goal that may well be false.
bool prove_briefly(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                   const ProveGoal *goal);

// Whether one short attempt derives a contradiction.
bool prove_is_contradictory(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                            const ProveFacts *facts);
