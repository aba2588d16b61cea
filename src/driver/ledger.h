// Verdicts that rest on others. A function's proof takes its callees' contracts and the lemmas for
// granted, so it counts only once those are proved as well.
#pragma once

#include "driver/check.h"

// What is known so far of one program's contracts and lemmas.
typedef struct Ledger Ledger;

Ledger *ledger_new(const Program *program);
void ledger_free(Ledger *ledger); // which may be NULL

// Has workers judge the functions and all that their proofs rest on, and lends the record of each
// of the functions in turn to `deliver`.
void ledger_judge(Ledger *ledger, const CheckOptions *options, const Function *const *functions,
                  int count, void (*deliver)(void *context, json_t *record), void *context);
