// The work on one function of a program, by the method that suits it.
#pragma once

#include "driver/check.h"

// Returns a new record; see report/record.h. In a program with contracts, it holds only if the
// lemmas do, and the contracts of the functions whose indexes are its "premises"; see
// driver/ledger.h.
json_t *function_judge(const CheckOptions *options, const Program *program,
                       const Function *function);

// Likewise for what other proofs need: that its contract holds at any call.
json_t *function_judge_premise(const CheckOptions *options, const Program *program,
                               const Function *function);

// Whether those two answer the same question.
bool function_is_judged_as_premise(const CheckOptions *options, const Function *function);
