// Proof search for any predicates. It cancels atoms while small models say that what is left is
// valid, and otherwise conjectures a lemma and proves it by unrolling an atom on its left.
#pragma once

#include "entail/search/subgoal.h"

// `fuel` is how many inductions may be nested without the sequent getting simpler.
bool induct_prove(Seeker *seeker, const Subgoal *goal, int fuel);
