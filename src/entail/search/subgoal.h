// The state of a search for an argument, and the steps that all of its strategies share.
#pragma once

#include "entail/calculus/inference.h"
#include "entail/search/sample.h"
#include "entail/search/summarise.h"

// A set of lemmas whose proofs are under way, by their depth of nesting.
typedef uint64_t Nesting;

typedef struct {
  enum { LEMMA_OPEN, LEMMA_PROVED, LEMMA_ABANDONED } status;
  Nesting assumes;
} Standing;

typedef struct {
  Arena *arena;   // for proofs
  Arena *scratch; // for sequents
  Budget *budget;
  Argument argument;
  VEC(Standing) standings; // by lemma
  Sampler *sampler;
  const Traits *traits;
  int trials;       // of each test
  TermMap failures; // from the hash of a conjecture to the fuel that was not enough
  TermMap theorems; // from such a hash to a lemma that assumes nothing
} Seeker;

// A sequent, and the place for its proof.
typedef struct {
  Sequent sequent;
  const Inference **proof;
} Subgoal;

// Adds a lemma that is yet to be proved, and returns its number.
int seeker_add_lemma(Seeker *seeker, const Sequent *statement, Subgoal *start);

// Whether a model of `sequent`, which becomes the sampler's last, refutes the first lemma. The
// sequent is a case of that lemma, and its slots are the lemma's variables.
bool seeker_refutes(Seeker *seeker, const Sequent *sequent, Style style);

// Both have the same place, so the proof that is found last stays.
Subgoal subgoal_copy(Seeker *seeker, const Subgoal *goal);

// Applies a rule with at most one premise, if it applies.
bool subgoal_step(Seeker *seeker, Subgoal *goal, Inference inference);

// Applies a rule that is known to apply. Each of its premises is then a subgoal.
Inference *subgoal_branch(Seeker *seeker, const Subgoal *goal, Inference inference);
Subgoal subgoal_premise(Seeker *seeker, const Subgoal *goal, Inference *branching, int premise);

// Turns the subgoal itself into the premise.
void subgoal_descend(Seeker *seeker, Subgoal *goal, Inference *inference, int premise);

// Whether a case analysis needs that premise.
bool subgoal_needs(const Subgoal *goal, const Inference *branching, int premise);

// Decides the atoms that have one case left. True if that proves the subgoal.
bool subgoal_settle(Seeker *seeker, Subgoal *goal);

// An undecided atom that may allocate what another one may, or -1.
int sequent_find_conflict(const Sequent *sequent);

// Tries to show by the summaries that the left is unsatisfiable, within `splits` case analyses. If
// `survivor` is not NULL, it gets a case that could not be refuted.
bool subgoal_refute(Seeker *seeker, const Subgoal *goal, int splits, Sequent *survivor);

// Removes the facts on the right that have no existential variable. Returns one that could not be
// shown, or TERM_NONE.
Term subgoal_discharge(Seeker *seeker, Subgoal *goal);

// Gives the existential integers values under which the facts on the right hold.
bool subgoal_choose_integers(Seeker *seeker, Subgoal *goal);

// The indexes of the atoms that are not framed.
Ints formula_live_atoms(Arena *arena, const Formula *formula);
