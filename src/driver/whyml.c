#include "driver/whyml.h"

#include "driver/whyml_ledger.h"
#include "driver/workers.h"
#include "front/whyml/front.h"
#include "kernel/goals.h"
#include "report/record.h"

#include <glib.h>

typedef struct {
  FoLogic *logic;
  ProveSolvers *solvers;
  VcTasks tasks;
  WhymlLedger *ledger;
  Ints batch; // the unit of each task
  int arrived;
  bool is_classical;
  WorkerLimits limits;
  void (*deliver)(void *, json_t *);
  void *context;
} Run;

bool whyml_is_file(const char *file) {
  const char *extension = strrchr(file, '.');
  return extension && g_ascii_strcasecmp(extension, ".mlw") == 0;
}

static const VcUnit *unit_of(const Run *run, int task) {
  return &run->tasks.units.items[run->batch.items[task] - 1];
}

static json_t *judge_unit(void *context, int task) {
  const Run *run = context;
  VcUnit unit = *unit_of(run, task);
  unit.needs = (Ints){0};
  if (run->is_classical) unit = vc_by_paths(run->logic, unit);
  Function function = {.name = unit.name, .position = unit.position};
  Judgement judgement = goals_judge(run->logic, run->solvers, &unit, &function);
  json_t *needs = json_array();
  vec_each (need, &unit.needs) json_array_append_new(needs, json_integer(*need));
  return json_pack("{so so}", "record", record_of_judgement(&judgement), "needs", needs);
}

static json_t *record_of_stop(const VcUnit *unit, const char *reason) {
  g_autofree char *message = g_strconcat("the proof ", reason, NULL);
  Function function = {.name = unit->name, .position = unit->position};
  return json_pack("{so}", "record", record_of_failure(&function, message));
}

// A unit that crashed is judged once more, with Z3 kept apart.
typedef struct {
  Run *run;
  int task;
  json_t *record;
} Retry;

static json_t *judge_again(void *context, int only) {
  const Retry *retry = context;
  prove_solvers_isolate(retry->run->solvers);
  return judge_unit(retry->run, retry->task + only);
}

static json_t *fail_again(void *context, int only, const char *reason) {
  const Retry *retry = context;
  return record_of_stop(unit_of(retry->run, retry->task + only), reason);
}

static void keep_record(void *context, json_t *record) {
  ((Retry *)context)->record = json_incref(record);
}

static json_t *fail_unit(void *context, int task, const char *reason) {
  Retry retry = {context, task, NULL};
  if (!g_str_has_prefix(reason, "crashed")) return fail_again(&retry, 0, reason);
  workers_run(&(Tasks){1, &retry, judge_again, fail_again, keep_record}, retry.run->limits);
  return retry.record;
}

// The first record carries what the whole file assumes.
static void deliver_unit(void *context, json_t *record) {
  Run *run = context;
  json_t *assumed = json_object();
  vec_each (assumption, &run->tasks.assumptions) {
    g_autofree char *text = g_utf8_make_valid(*assumption, -1);
    json_object_set_new(assumed, text, json_true());
  }
  run->tasks.assumptions.count = 0;
  json_object_set_new(record, "assumed", assumed);
  run->deliver(run->context, record);
}

static void receive_unit(void *context, json_t *result) {
  Run *run = context;
  Ints needs = {0};
  size_t index;
  json_t *need;
  json_array_foreach (json_object_get(result, "needs"), index, need)
    vec_push(run->logic->arena, &needs, (int)json_integer_value(need));
  whyml_ledger_enter(run->ledger, run->batch.items[run->arrived++],
                     json_object_get(result, "record"), needs);
}

// A unit is named with or without its module.
static bool is_named(const VcUnit *unit, const char *name) {
  return unit->is_listed &&
         (strcmp(unit->name, name) == 0 || strcmp(strchr(unit->name, '.') + 1, name) == 0);
}

static void choose_units(Arena *arena, const CheckOptions *options, const Run *run,
                         Diagnostics *errors) {
  const VcTasks *tasks = &run->tasks;
  for (int i = 0; i < tasks->units.count; i++) {
    bool is_chosen = !options->names.count && tasks->units.items[i].is_listed;
    vec_each (name, &options->names) is_chosen |= is_named(&tasks->units.items[i], *name);
    if (is_chosen) whyml_ledger_choose(run->ledger, i + 1);
  }
  vec_each (name, &options->names) {
    bool is_found = false;
    vec_each (unit, &tasks->units) is_found |= is_named(unit, *name);
    if (!is_found)
      vec_push(
          arena, errors,
          (Diagnostic){{.file = options->files.items[0]},
                       arena_format(arena, "nothing named '%s' has anything to prove", *name)});
  }
}

void whyml_check(const CheckOptions *options, int megabytes, void (*deliver)(void *, json_t *),
                 void *context) {
  Arena *arena = arena_new();
  Diagnostics errors = {0};
  Run run = {.is_classical = options->uses_classical_vc, .deliver = deliver, .context = context};
  const MlProgram *program =
      front_whyml_load(arena, options->files.items[0], options->library_folders, &errors);
  if (program && !options->question.parse_only) {
    run.logic = program->logic;
    run.tasks = vc_generate(program);
    run.ledger = whyml_ledger_new(arena, &run.tasks, deliver_unit, &run);
    choose_units(arena, options, &run, &errors);
  }
  if (run.logic && !errors.count)
    run.solvers = prove_solvers_open(arena, options->drivers, options->session_file, &errors);
  if (run.solvers) {
    run.limits = (WorkerLimits){options->jobs, options->timeout, megabytes};
    for (; (run.batch = whyml_ledger_take_batch(run.ledger)).count; run.arrived = 0)
      workers_run(&(Tasks){run.batch.count, &run, judge_unit, fail_unit, receive_unit}, run.limits);
    prove_solvers_close(run.solvers, &errors);
  }
  vec_each (error, &errors) {
    json_t *record = record_of_error(*error);
    deliver(context, record);
    json_decref(record);
  }
  arena_free(arena);
}
