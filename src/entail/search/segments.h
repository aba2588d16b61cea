// The decision procedure for records, acyclic list segments and k-ary trees. It matches the right
// against the most general model of the left, and splits cases only where that match depends on
// aliasing that the left leaves open.
#pragma once

#include "entail/search/subgoal.h"

// Whether every predicate is defined as such a segment or tree.
bool theory_has_only_segments(const Theory *theory);

// TRUTH_TRUE if it proved the subgoal. TRUTH_FALSE if the sampler's last model refutes the first
// lemma, whose subgoal it is. Always one of these if the sequent is not open, there are no integers
// and no existential variables other than in the fields of records, and each kind of record has one
// predicate.
Truth segments_decide(Seeker *seeker, const Subgoal *goal);
