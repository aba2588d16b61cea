// Holds back the verdict of each unit until all that it rests on is judged. A unit whose own goals
// are proved is unknown if one of those is.
#pragma once

#include "vc/vc.h"

#include <jansson.h>

typedef struct Ledger Ledger;

// `deliver` is lent the final record of each chosen unit, in source order.
Ledger *ledger_new(Arena *arena, VcTasks *tasks, void (*deliver)(void *, json_t *), void *context);
void ledger_choose(Ledger *ledger, int unit);

// The units that must be judged next, in order. Once there are none, all is delivered.
Ints ledger_take_batch(Ledger *ledger);
// `needs` has what the unit's proofs used, beside what it names.
void ledger_enter(Ledger *ledger, int unit, json_t *record, Ints needs);
