// The rules of the calculus, and proofs as data. Substitution of equations and removal of trivial
// facts are part of every rule.
#pragma once

#include "entail/calculus/sequent.h"

typedef enum {
  // No premise. Nothing is left on the right, nor, unless the sequent is open, on the left.
  RULE_AXIOM,
  // No premise. The left has false facts, allocates 0 or an absent term, or allocates twice.
  RULE_INCONSISTENT,
  // Two premises: with `fact` on the left, and with its negation.
  RULE_SPLIT,
  // A premise for each case in the summary of atom `left`; those that are excluded may be NULL.
  RULE_CASES,
  // A premise for each clause of atom `left`.
  RULE_UNROLL_LEFT,
  // Replaces atom `right` by the body of its `clause`.
  RULE_UNROLL_RIGHT,
  // Frames atom `left`, and replaces atom `right` by equations between their arguments.
  RULE_FRAME,
  // Removes the fact numbered `right`, which the left implies or which can always be met.
  RULE_HYPOTHESIS,
  // Adds `fact` to the right, which is how existential variables get values.
  RULE_WITNESS,
  // Replaces `atoms`, an instance of the left of `lemma` under `values`, by the lemma's right.
  RULE_LEMMA,
  // Frames such `atoms`, and equates the atoms on the lemma's right with `targets` on the right.
  RULE_FRAME_BY_LEMMA,
} RuleKind;

typedef struct Inference {
  RuleKind rule;
  int left, right, clause, lemma;
  Term fact;
  Ints atoms, targets;
  Terms values;
  VEC(const struct Inference *) premises;
} Inference;

typedef struct {
  Sequent statement;
  const Inference *proof;
  const char *name; // if it is a well-known rule; else NULL
} Lemma;

// Lemmas may use each other and themselves, as long as the heap shrinks around every cycle of uses.
// The first is the one that was asked for.
typedef struct Argument {
  Theory *theory;
  VEC(Lemma) lemmas;
} Argument;

// Whether the rule applies to the sequent, with as many premises as it has.
bool inference_applies(const Argument *argument, const Sequent *sequent,
                       const Inference *inference);

// How many premises a rule has where it applies.
int inference_premise_count(const Sequent *sequent, const Inference *inference);

// Turns a sequent to which the rule applies into one of its premises.
void inference_apply(Arena *arena, const Argument *argument, Sequent *sequent,
                     const Inference *inference, int premise);

// Whether the atoms have a smaller heap than the one that the lemma being proved began with.
bool sequent_shrinks_to(const Sequent *sequent, const Ints *atoms);

// Whether a statement has only its own variables, and existential ones only on the right.
bool statement_is_well_formed(const Sequent *statement);
