#include "driver/whyml.h"

#include "driver/workers.h"
#include "front/whyml/front.h"
#include "kernel/goals.h"
#include "report/record.h"

#include <glib.h>

typedef struct {
  FoLogic *logic;
  ProveSolvers *solvers;
  VcTasks tasks;
  bool is_classical;
  WorkerLimits limits;
  void (*deliver)(void *, json_t *);
  void *context;
} Run;

bool whyml_is_file(const char *file) {
  const char *extension = strrchr(file, '.');
  return extension && g_ascii_strcasecmp(extension, ".mlw") == 0;
}

static json_t *judge_unit(void *context, int task) {
  const Run *run = context;
  VcUnit unit = run->tasks.units.items[task];
  if (run->is_classical) unit = vc_by_paths(run->logic, unit);
  Function function = {.name = unit.name, .position = unit.position};
  Judgement judgement = goals_judge(run->logic, run->solvers, &unit, &function);
  return record_of_judgement(&judgement);
}

static json_t *record_of_stop(const VcUnit *unit, const char *reason) {
  g_autofree char *message = g_strconcat("the proof ", reason, NULL);
  return record_of_failure(&(Function){.name = unit->name, .position = unit->position}, message);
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
  return record_of_stop(&retry->run->tasks.units.items[retry->task + only], reason);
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

// A unit is named with or without its module.
static bool is_named(const VcUnit *unit, const char *name) {
  return strcmp(unit->name, name) == 0 || strcmp(strchr(unit->name, '.') + 1, name) == 0;
}

static void choose_units(Arena *arena, const CheckOptions *options, VcTasks *tasks,
                         Diagnostics *errors) {
  int kept = 0;
  vec_each (unit, &tasks->units) {
    bool is_chosen = !options->names.count;
    vec_each (name, &options->names) is_chosen |= is_named(unit, *name);
    if (is_chosen) tasks->units.items[kept++] = *unit;
  }
  tasks->units.count = kept;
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
    choose_units(arena, options, &run.tasks, &errors);
  }
  if (run.logic && !errors.count)
    run.solvers = prove_solvers_open(arena, options->drivers, options->session_file, &errors);
  if (run.solvers) {
    Tasks tasks = {run.tasks.units.count, &run, judge_unit, fail_unit, deliver_unit};
    run.limits = (WorkerLimits){options->jobs, options->timeout, megabytes};
    workers_run(&tasks, run.limits);
    prove_solvers_close(run.solvers, &errors);
  }
  vec_each (error, &errors) {
    json_t *record = record_of_error(*error);
    deliver(context, record);
    json_decref(record);
  }
  arena_free(arena);
}
