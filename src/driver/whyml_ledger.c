#include "driver/whyml_ledger.h"

#include "report/record.h"

#include <glib.h>

typedef struct {
  bool is_chosen, is_wanted, is_taken;
  json_t *record;
  int culprit; // a unit that failed by itself: this one, or one that it rests on. 0 if none did
} Entry;

struct WhymlLedger {
  Arena *arena;
  VcTasks *tasks;
  void (*deliver)(void *, json_t *);
  void *context;
  Entry *entries; // by the number of the unit
  int settled;    // the last unit whose verdict is final
  int reach;      // the last unit that must be judged before the next can be settled
  bool is_whole;  // every listed unit is chosen, so they come in one batch
};

static VcUnit *unit_at(const WhymlLedger *ledger, int number) {
  return &ledger->tasks->units.items[number - 1];
}

WhymlLedger *whyml_ledger_new(Arena *arena, VcTasks *tasks, void (*deliver)(void *, json_t *),
                              void *context) {
  WhymlLedger ledger = {arena, tasks, deliver, context,
                        .entries = arena_array(arena, Entry, tasks->units.count + 1)};
  return arena_copy(arena, &ledger, sizeof ledger);
}

static void want(WhymlLedger *ledger, Ints units) {
  Ints waiting = {0};
  vec_each (unit, &units) vec_push(ledger->arena, &waiting, *unit);
  while (waiting.count) {
    int number = waiting.items[--waiting.count];
    if (ledger->entries[number].is_wanted) continue;
    ledger->entries[number].is_wanted = true;
    vec_each (need, &unit_at(ledger, number)->needs) vec_push(ledger->arena, &waiting, *need);
  }
}

void whyml_ledger_choose(WhymlLedger *ledger, int unit) {
  ledger->entries[unit].is_chosen = true;
  want(ledger, (Ints){&unit, 1, 1});
}

static void deliver_entry(const WhymlLedger *ledger, int number) {
  Entry *entry = &ledger->entries[number];
  if (entry->is_chosen && entry->culprit && entry->culprit != number) {
    const VcUnit *culprit = unit_at(ledger, entry->culprit);
    record_doubt(entry->record, unit_at(ledger, number)->position,
                 arena_format(ledger->arena,
                              "its proof rests on %s at line %d, which is not proved",
                              culprit->name, culprit->position.line));
  }
  if (entry->is_chosen) ledger->deliver(ledger->context, entry->record);
  g_clear_pointer(&entry->record, json_decref);
}

// These units need no later ones, but may need each other.
static void settle(WhymlLedger *ledger, int last) {
  Entry *entries = ledger->entries;
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    for (int i = ledger->settled + 1; i <= last; i++)
      vec_each (need, &unit_at(ledger, i)->needs) {
        if (entries[i].culprit || !entries[*need].culprit) continue;
        entries[i].culprit = entries[*need].culprit;
        has_spread = true;
      }
  }
  while (ledger->settled < last) deliver_entry(ledger, ++ledger->settled);
}

Ints whyml_ledger_take_batch(WhymlLedger *ledger) {
  Ints batch = {0};
  ledger->is_whole = true;
  for (int i = 1; i <= ledger->tasks->units.count; i++) {
    Entry *entry = &ledger->entries[i];
    if (!unit_at(ledger, i)->is_listed) continue;
    if (entry->is_wanted && !entry->is_taken) vec_push(ledger->arena, &batch, i);
    entry->is_taken = entry->is_wanted;
    ledger->is_whole &= entry->is_chosen;
  }
  if (!batch.count) settle(ledger, ledger->tasks->units.count);
  return batch;
}

void whyml_ledger_enter(WhymlLedger *ledger, int unit, json_t *record, Ints needs) {
  Entry *entry = &ledger->entries[unit];
  entry->record = json_incref(record);
  Ints *all = &unit_at(ledger, unit)->needs;
  if (record_verdict(json_object_get(record, "function")) != VERDICT_PROVED) {
    entry->culprit = unit;
  } else {
    vec_each (need, &needs) vec_push(ledger->arena, all, *need);
    want(ledger, needs);
  }
  vec_each (need, all) ledger->reach = MAX(ledger->reach, *need);
  if (ledger->is_whole && ledger->reach <= unit) settle(ledger, unit);
}
