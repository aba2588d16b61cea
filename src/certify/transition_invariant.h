// Translates a disjunctively well-founded transition invariant for coq/Measures.v.
#pragma once

#include "certify/refinement.h"

// `origins` has, for each node, the case that it was a part of when the step was made. Removes the
// edges that leave the cut. NULL if arithmetic fails.
json_t *transition_invariant_tree(Refinement *refinement, const CaseGraph *graph,
                                  const RankingStep *step, const int *origins);
