#include "driver/ledger.h"

#include "driver/function.h"
#include "driver/workers.h"
#include "ir/annotation.h"
#include "report/record.h"

#include <glib.h>

struct Ledger {
  Arena *arena;
  const Program *program;
  json_t **premises; // by function: the record that decides its contract or its lemmas, or NULL
  VEC(const AcslDefinition *) failed_lemmas;
};

// A function to judge: as the user asked, or as a premise of other proofs.
typedef struct {
  const Function *function;
  bool is_premise;
  json_t **record;
} Entry;

typedef struct {
  Ledger *ledger;
  const CheckOptions *options;
  VEC(Entry) entries;
  int delivered;
} Round;

Ledger *ledger_new(const Program *program) {
  Arena *arena = arena_new();
  Ledger ledger = {arena, program,
                   .premises = arena_array(arena, json_t *, program->functions.count)};
  return arena_copy(arena, &ledger, sizeof ledger);
}

void ledger_free(Ledger *ledger) {
  if (!ledger) return;
  for (int i = 0; i < ledger->program->functions.count; i++) json_decref(ledger->premises[i]);
  arena_free(ledger->arena);
}

static Verdict verdict_of(const json_t *record) {
  return record_verdict(json_object_get(record, "function"));
}

static bool is_lemma(const Function *function) {
  return function->annotations && function->annotations->lemma;
}

static json_t *judge_entry(void *context, int task) {
  const Round *round = context;
  Entry entry = round->entries.items[task];
  return (entry.is_premise ? function_judge_premise : function_judge)(
      round->options, round->ledger->program, entry.function);
}

static json_t *fail_entry(void *context, int task, const char *reason) {
  const Round *round = context;
  g_autofree char *message = g_strconcat("the analysis ", reason, NULL);
  return record_of_failure(round->entries.items[task].function, message);
}

static void keep_record(void *context, json_t *record) {
  Round *round = context;
  *round->entries.items[round->delivered++].record = json_incref(record);
}

static void ask(Round *round, const Function *function, bool is_premise, json_t **record) {
  bool is_known = *record;
  for (int i = 0; is_premise && i < round->entries.count; i++)
    is_known |= round->entries.items[i].record == record;
  if (!is_known) vec_push(round->ledger->arena, &round->entries, {function, is_premise, record});
}

static void run(Round *round) {
  const CheckOptions *options = round->options;
  workers_run(&(Tasks){round->entries.count, round, judge_entry, fail_entry, keep_record},
              (WorkerLimits){options->jobs, options->timeout, WORKER_MEGABYTES});
  round->entries.count = round->delivered = 0;
}

static void forget(json_t **record) { g_clear_pointer(record, json_decref); }

static void ask_lemmas(Round *round) {
  vec_each (function, &round->ledger->program->functions)
    if (is_lemma(*function))
      ask(round, *function, true, &round->ledger->premises[(*function)->index]);
}

// Those after the first that fails may rest on it. False if they were withheld before.
static bool withhold(Ledger *ledger, const Annotations *group, const json_t *record) {
  const json_t *reason =
      json_array_get(json_object_get(json_object_get(record, "function"), "reasons"), 0);
  if (verdict_of(record) == VERDICT_PROVED || group->last_lemma->is_withheld) return false;
  const AcslDefinition *first = group->lemma;
  for (const AcslDefinition *lemma = first; lemma <= group->last_lemma; lemma++)
    if (lemma->kind == DEFINITION_LEMMA && lemma->position.line == record_number(reason, "line") &&
        lemma->position.column == record_number(reason, "column"))
      first = lemma;
  vec_each (lemma, &ledger->program->theory->definitions)
    lemma->is_withheld |=
        lemma->kind == DEFINITION_LEMMA && first <= lemma && lemma <= group->last_lemma;
  vec_push(ledger->arena, &ledger->failed_lemmas, first);
  return true;
}

// All lemmas are first taken for granted. Returns whether any had to be withheld.
static bool settle_lemmas(Round *round) {
  Ledger *ledger = round->ledger;
  const Program *program = ledger->program;
  int known = ledger->failed_lemmas.count;
  vec_each (function, &program->functions) {
    if (!is_lemma(*function) ||
        !withhold(ledger, (*function)->annotations, ledger->premises[(*function)->index]))
      continue;
    for (int i = (*function)->index + 1; i < program->functions.count; i++) {
      const Function *later = program->functions.items[i];
      if (is_lemma(later) && (verdict_of(ledger->premises[i]) == VERDICT_PROVED ||
                              later->annotations->lemma != later->annotations->last_lemma))
        forget(&ledger->premises[i]);
    }
    ask_lemmas(round);
    run(round);
  }
  return ledger->failed_lemmas.count > known;
}

// The functions on whose contracts the record rests, as far as their own records tell.
static Ints find_premises(const Ledger *ledger, const json_t *record) {
  Ints found = {0};
  g_autofree bool *is_found = g_new0(bool, ledger->program->functions.count);
  for (int done = 0;; record = ledger->premises[found.items[done++]]) {
    size_t position;
    const json_t *premise;
    json_array_foreach (json_object_get(record, "premises"), position, premise) {
      int index = (int)json_integer_value(premise);
      if (!is_found[index]) vec_push(ledger->arena, &found, index);
      is_found[index] = true;
    }
    if (done == found.count) return found;
  }
}

static void judge_premises(Round *round, json_t *const *records, int count) {
  Ledger *ledger = round->ledger;
  for (;;) {
    for (int i = 0; i < count; i++) {
      Ints premises = find_premises(ledger, records[i]);
      vec_each (index, &premises)
        ask(round, ledger->program->functions.items[*index], true, &ledger->premises[*index]);
    }
    if (!round->entries.count) return;
    run(round);
  }
}

// Why callers may not rely on the contract, or NULL.
static const char *flaw_of(const json_t *premise) {
  if (verdict_of(premise) == VERDICT_REFUTED) return "is refuted";
  if (verdict_of(premise) == VERDICT_UNKNOWN) return "is not proved";
  return json_object_get(premise, "may_leave_unset")
             ? "may return or write values that are not initialised"
             : NULL;
}

static json_t *settle(const Ledger *ledger, const Function *function, const json_t *own) {
  json_t *record = json_deep_copy(own), *assumed = json_object();
  json_object_update(assumed, json_object_get(own, "assumed"));
  Ints premises = find_premises(ledger, own);
  vec_each (index, &premises) {
    const Function *callee = ledger->program->functions.items[*index];
    const char *flaw = flaw_of(ledger->premises[*index]);
    json_object_update(assumed, json_object_get(ledger->premises[*index], "assumed"));
    if (flaw && (callee != function || verdict_of(own) == VERDICT_PROVED))
      record_doubt(record,
                   callee->specification ? callee->position
                                         : callee->annotations->contract.items->position,
                   arena_format(ledger->arena, "it relies on the contract of '%s', which %s",
                                callee->name, flaw));
  }
  vec_each (lemma, &ledger->failed_lemmas)
    if (verdict_of(own) == VERDICT_UNKNOWN && annotation_concerns(ledger->program, function) &&
        (!is_lemma(function) || *lemma < function->annotations->lemma))
      record_doubt(record, (*lemma)->position,
                   arena_format(ledger->arena, "it may need the lemma '%s', which is not proved",
                                (*lemma)->name));
  json_object_del(record, "premises");
  json_object_del(record, "may_leave_unset");
  json_object_set_new(record, "assumed", assumed);
  return record;
}

// A record that answers the same question as that of a premise saves a second proof.
static void share(Ledger *ledger, const CheckOptions *options, const Function *function,
                  json_t *record) {
  json_t **premise = &ledger->premises[function->index];
  if (!*premise && function_is_judged_as_premise(options, function)) *premise = json_incref(record);
}

void ledger_judge(Ledger *ledger, const CheckOptions *options, const Function *const *functions,
                  int count, void (*deliver)(void *context, json_t *record), void *context) {
  const Program *program = ledger->program;
  Round round = {ledger, .options = options};
  json_t **records = arena_array(ledger->arena, json_t *, count);
  bool needs_lemmas = false;
  for (int i = 0; i < count; i++) {
    needs_lemmas |= annotation_concerns(program, functions[i]);
    ask(&round, functions[i], false,
        is_lemma(functions[i]) ? &ledger->premises[functions[i]->index] : &records[i]);
  }
  if (needs_lemmas) ask_lemmas(&round);
  run(&round);
  if (needs_lemmas && settle_lemmas(&round)) {
    for (int i = 0; i < count; i++) {
      if (verdict_of(records[i]) != VERDICT_PROVED || !annotation_concerns(program, functions[i]))
        continue;
      forget(&records[i]);
      ask(&round, functions[i], false, &records[i]);
    }
    run(&round);
  }
  for (int i = 0; i < count; i++)
    if (is_lemma(functions[i])) records[i] = json_incref(ledger->premises[functions[i]->index]);
    else share(ledger, options, functions[i], records[i]);
  judge_premises(&round, records, count);
  for (int i = 0; i < count; i++) {
    json_t *record = settle(ledger, functions[i], records[i]);
    deliver(context, record);
    json_decref(record);
    json_decref(records[i]);
  }
}
