// Finds the ways in which a lemma applies to a sequent.
#pragma once

#include "entail/search/subgoal.h"

typedef VEC(Inference) Inferences;

// Appends uses whose atoms match; their facts are yet to be checked. Under RULE_FRAME_BY_LEMMA the
// lemma's right matches atoms on the right too. Under RULE_LEMMA those only suggest values.
void lemma_find_uses(Seeker *seeker, const Sequent *sequent, int lemma, RuleKind rule,
                     Inferences *uses);
