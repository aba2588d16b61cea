// Writes the steps of coq/Rules.v. A branch is a sequent that follows Coq's state: Coq has its
// atoms on the left as items, and knows at least its facts.
#pragma once

#include "certify/formula_tree.h"
#include "entail/calculus/inference.h"

enum { MOST_STEPS = 200000, MOST_WORK = 100000000, DEEPEST_BRANCHING = 4000 };

// The proofs that are being written for one claim.
typedef struct {
  const Argument *argument;
  json_t *steps; // of the current one
  int spent;     // steps, in all of them
  int work;      // the sizes of their states
  int depth;
  const char *failure; // once it is set, the steps are worthless
} Transcript;

// An unrolling on the right, which Coq sees as a fold at the end of the branch. The call's
// arguments and then the clause's existential variables are slots, from `slot` on.
typedef struct {
  const Symbol *symbol;
  int clause, slot;
} Unrolling;

typedef struct {
  Transcript *transcript;
  Arena *arena;
  Sequent sequent;
  Ints labels; // of the atoms on the left
  int next_label;
  VEC(Unrolling) unrollings;
  Ints avoidances; // the slots that hold disequations which some existential variable can meet
} Branch;

// A tree, or why there is none.
typedef struct {
  json_t *tree;
  const char *failure;
} Elaboration;

// Takes over the tree.
Elaboration elaboration_of(const Transcript *transcript, json_t *tree);

// Keeps the first reason.
void transcript_fail(Transcript *transcript, const char *reason);

// Starts a new list of steps, which the caller owns, with the statement as Coq's `proves` has it.
Branch branch_start(Transcript *transcript, const Sequent *statement);

// Each branch has an arena of its own.
Branch branch_copy(const Branch *branch);
void branch_free(Branch *branch);

// Takes over the step.
void branch_write(Branch *branch, json_t *step);

// Goes to a premise, after the step for the inference was written.
void branch_follow(Branch *branch, const Inference *inference, int premise);

// Assumes facts that Coq has just assumed.
void branch_assume(Branch *branch, const Term *facts, int count);

// Writes a split, a case analysis or an unrolling on the left, and calls `visit` on each premise
// but the last, to which it then goes. False if that leaves nothing to do.
typedef void PremiseVisitor(Branch *premise, int index, const void *context);
bool branch_divide(Branch *branch, const Inference *inference, PremiseVisitor *visit,
                   const void *context);

// Ends a branch whose left is contradictory. If `slot` is not -1, that may take case analyses of
// the atoms that might allocate the term there.
void branch_close(Branch *branch, int slot);

// Makes Coq know a fact that sequent_implies.
void branch_establish(Branch *branch, Term fact);
