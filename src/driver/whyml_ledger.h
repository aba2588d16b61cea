// Holds back the verdict of each unit until all that it rests on is judged. A unit whose own goals
// are proved is unknown if one of those is.
#pragma once

#include "vc/vc.h"

#include <jansson.h>

typedef struct WhymlLedger WhymlLedger;

// `deliver` is lent the final record of each chosen unit, in source order.
WhymlLedger *whyml_ledger_new(Arena *arena, VcTasks *tasks, void (*deliver)(void *, json_t *),
                              void *context);
void whyml_ledger_choose(WhymlLedger *ledger, int unit);

// The units that must be judged next, in order. Once there are none, all is delivered.
Ints whyml_ledger_take_batch(WhymlLedger *ledger);
// `needs` has what the unit's proofs used, beside what it names.
void whyml_ledger_enter(WhymlLedger *ledger, int unit, json_t *record, Ints needs);
