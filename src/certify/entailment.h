// Evidence for entailments that other certificates rest on, for Coq's `check_valid`.
#pragma once

#include "base/budget.h"
#include "certify/formula_tree.h"

// Searches for a proof. NULL if none was found, or it could not be elaborated.
json_t *entailment_prove(const FlatEntailment *entailment, Budget *budget);

// Likewise, with a frame. On success the one conclusion Q has given way to a clause Q * F for each
// case, and the entailment is exact. Such a clause has Q's atoms, facts and variables first.
json_t *entailment_prove_framed(FlatEntailment *entailment, Budget *budget);
