// Lemma synthesis: generalises a part of a sequent as far as small models allow, so that it can be
// proved by induction.
#pragma once

#include "entail/search/excerpt.h"

typedef enum {
  GENERALISE_COUNTS, // keep of the integers only that both sides have as many records
  GENERALISE_SHARED, // likewise, and that equal arguments are equal
  GENERALISE_FACTS,  // keep the integer arguments, and drop the facts that seem not to matter
  GENERALISE_NOTHING,
  GENERALISATIONS,
} Generalisation;

// A conjecture that `atoms` entail `targets`, which no small model refutes. It may first choose
// values for existential integers of the subgoal.
bool conjecture_make(Seeker *seeker, Subgoal *goal, Ints atoms, Ints targets, Generalisation how,
                     Conjecture *conjecture);

// That both sides have as many records, and what the summaries say of the integers on the right.
// The equation comes last. False if some predicate has no measure.
bool sequent_count_records(Seeker *seeker, const Sequent *sequent, const Ints *atoms,
                           const Ints *targets, Terms *facts);

// That an atom in that situation has a record at an argument where its clauses have none, and is
// otherwise a shorter instance of the same predicate. It is to be used by RULE_LEMMA.
bool conjecture_far_end(Seeker *seeker, const Sequent *sequent, int atom,
                        const Situation *situation, int argument, Conjecture *conjecture);

// That an atom on the left is an instance of another predicate, to be used by RULE_LEMMA.
bool conjecture_conversion(Seeker *seeker, const Sequent *sequent, int atom, const Symbol *target,
                           Conjecture *conjecture);
