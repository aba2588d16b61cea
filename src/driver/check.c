#include "driver/check.h"

#include "driver/certificate.h"
#include "driver/competition.h"
#include "driver/contract.h"
#include "driver/function.h"
#include "driver/ledger.h"
#include "driver/verify.h"
#include "driver/whyml.h"
#include "driver/workers.h"
#include "front/c/front.h"
#include "front/smallfoot/front.h"
#include "report/record.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { STEPS_BEFORE_FORKING = 30000 };

typedef struct {
  const Function *function;
  int file_rank; // its file's place on the command line
} Target;

// The check of one program. Its records go to `report` and to `records`; either may be NULL.
typedef struct {
  const CheckOptions *options;
  const Program *program;
  VEC(Target) targets;
  Report *report;
  json_t *records;
} Check;

static bool is_smallfoot(const char *file) {
  const char *extension = strrchr(file, '.');
  return extension && g_ascii_strcasecmp(extension, ".sf") == 0;
}

static Program *load(Arena *arena, const CheckOptions *options, Diagnostics *errors) {
  Strings files = options->files;
  if (files.count == 1 && is_smallfoot(files.items[0]))
    return front_smallfoot_load(arena, files.items[0], options->infers_invariants, errors);
  vec_each (file, &files) {
    if (g_str_has_suffix(*file, ".c") || g_str_has_suffix(*file, ".i")) continue;
    const char *message =
        whyml_is_file(*file) ? "a WhyML file is a whole program; check it alone, or use --each"
        : is_smallfoot(*file)
            ? "a Smallfoot file is a whole program; check it alone, or use --each"
            : "expected a C file, whose name ends in .c or .i, or a Smallfoot file, in .sf, "
              "or a WhyML file, in .mlw";
    vec_push(arena, errors, (Diagnostic){{.file = *file}, message});
  }
  if (errors->count) return NULL;
  FrontOptions front = {.files = files,
                        .compiler_flags = options->compiler_flags,
                        .math_integers = options->question.math_integers,
                        .malloc_never_fails = options->question.malloc_never_fails};
  Program *program = front_c_load(arena, &front, errors);
  if (program) competition_prepare(options, program);
  for (int i = 0; program && i < options->pairs.count; i++) {
    PairNames names = options->pairs.items[i];
    if (pairs_add(program, names) || options->each) continue;
    const char *message = arena_format(arena, "no function named '%s' is used", names.acquire);
    vec_push(arena, errors, (Diagnostic){{0}, message});
  }
  return program;
}

// The count of the strings if `text` is not among them.
static int index_of(const Strings *strings, const char *text) {
  int index = 0;
  while (index < strings->count && g_strcmp0(strings->items[index], text) != 0) index++;
  return index;
}

static bool is_target(const CheckOptions *options, const Function *function) {
  const Strings *names = &options->names;
  if (names->count == 0) return function->is_listed;
  return function->code.count > 0 && !function->is_model &&
         index_of(names, function->name) < names->count;
}

static int compare_targets(const void *left, const void *right) {
  const Target *a = left, *b = right;
  Position p = a->function->position, q = b->function->position;
  if (a->file_rank != b->file_rank) return a->file_rank - b->file_rank;
  int file_order = g_strcmp0(p.file, q.file);
  if (file_order) return file_order;
  if (p.line != q.line) return p.line - q.line;
  return p.column != q.column ? p.column - q.column : a->function->index - b->function->index;
}

static void choose_targets(Arena *arena, Check *check, Diagnostics *errors) {
  const CheckOptions *options = check->options;
  for (int i = 0; i < check->program->functions.count; i++) {
    const Function *function = check->program->functions.items[i];
    if (is_target(options, function))
      vec_push(arena, &check->targets,
               (Target){function, index_of(&options->files, function->position.file)});
  }
  if (check->targets.count)
    qsort(check->targets.items, (size_t)check->targets.count, sizeof(Target), compare_targets);

  Position place = {.file = options->files.count == 1 ? options->files.items[0] : NULL};
  Strings names = options->names;
  vec_each (name, &names) {
    bool is_found = false;
    vec_each (target, &check->targets) is_found |= strcmp(target->function->name, *name) == 0;
    if (is_found) continue;
    const char *message = arena_format(arena, "no function named '%s' is defined", *name);
    vec_push(arena, errors, (Diagnostic){place, message});
  }
}

static json_t *judge_function(void *context, int task) {
  const Check *check = context;
  return function_judge(check->options, check->program, check->targets.items[task].function);
}

static json_t *fail_function(void *context, int task, const char *reason) {
  const Check *check = context;
  g_autofree char *message = g_strconcat("the analysis ", reason, NULL);
  return record_of_failure(check->targets.items[task].function, message);
}

static void deliver_record(void *context, json_t *record) {
  const Check *check = context;
  if (check->report) report_add(check->report, record);
  if (check->records) json_array_append(check->records, record);
  if (json_object_get(record, "then")) deliver_record(context, json_object_get(record, "then"));
}

// Most Smallfoot programs are proved in less time than a fork takes. Each proof takes the contracts
// of the others for granted, so all are delivered or none.
static bool deliver_quick_proofs(Check *check) {
  if (check->targets.count != check->program->functions.count) return false;
  Arena *arena = arena_new();
  Budget budget = {STEPS_BEFORE_FORKING};
  json_auto_t *records = json_array();
  vec_each (target, &check->targets) {
    arena_reset(arena);
    Judgement judgement = verify_quickly(arena, check->program, target->function,
                                         check->options->question.properties, &budget);
    if (judgement.verdict != VERDICT_PROVED) break;
    json_array_append_new(records, record_of_judgement(&judgement));
  }
  arena_free(arena);
  bool is_proved = (int)json_array_size(records) == check->targets.count;
  for (int i = 0; is_proved && i < check->targets.count; i++)
    deliver_record(check, json_array_get(records, (size_t)i));
  return is_proved;
}

static void judge_targets(Arena *arena, Check *check) {
  const CheckOptions *options = check->options;
  bool is_specified = check->targets.count && check->targets.items[0].function->specification;
  if (is_specified && !options->certificate_file && !options->question.wants_pictures &&
      deliver_quick_proofs(check))
    return;
  if (is_specified || check->program->theory) {
    VEC(const Function *) functions = {0};
    vec_each (target, &check->targets) vec_push(arena, &functions, target->function);
    Ledger *ledger = ledger_new(check->program);
    ledger_judge(ledger, options, functions.items, functions.count, deliver_record, check);
    ledger_free(ledger);
    return;
  }
  Tasks tasks = {check->targets.count, check, judge_function, fail_function, deliver_record};
  workers_run(&tasks, (WorkerLimits){options->jobs, options->timeout, WORKER_MEGABYTES});
}

static void check_program(Check check) {
  const CheckOptions *options = check.options;
  if (options->files.count == 1 && whyml_is_file(options->files.items[0])) {
    whyml_check(options, WORKER_MEGABYTES, deliver_record, &check);
    return;
  }
  Arena *arena = arena_new();
  Diagnostics errors = {0};
  check.program = load(arena, options, &errors);
  if (check.program) choose_targets(arena, &check, &errors);
  CheckOptions with_solvers = *options;
  check.options = &with_solvers;
  if (!errors.count) with_solvers.solvers = contract_open(arena, options, check.program, &errors);
  if (errors.count == 0 && !options->question.parse_only) judge_targets(arena, &check);
  contract_close(with_solvers.solvers, &errors);
  vec_each (error, &errors) {
    json_t *record = record_of_error(*error);
    deliver_record(&check, record);
    json_decref(record);
  }
  arena_free(arena);
}

json_t *check_records(const CheckOptions *options, Report *report) {
  json_t *records = json_array();
  check_program((Check){.options = options, .report = report, .records = records});
  return records;
}

// Under --each, files are tasks too: they are parsed side by side, and a worker for a file has
// workers of its own for the functions.
typedef struct {
  const CheckOptions *options;
  Report *report;
  int delivered;
} Batch;

static json_t *check_file(void *context, int task) {
  const Batch *batch = context;
  CheckOptions options = *batch->options;
  options.jobs = MAX(options.jobs / options.files.count, 1);
  options.files = (Strings){.items = &options.files.items[task], .count = 1};
  return check_records(&options, NULL);
}

static json_t *fail_file(void *context, int task, const char *reason) {
  const Batch *batch = context;
  g_autofree char *message = g_strconcat("reading the program ", reason, NULL);
  Diagnostic error = {{.file = batch->options->files.items[task]}, message};
  return json_pack("[o]", record_of_error(error));
}

static void deliver_file(void *context, json_t *records) {
  Batch *batch = context;
  size_t index;
  const json_t *record;
  json_array_foreach (records, index, record) report_add(batch->report, record);
  report_end_program(batch->report, batch->options->files.items[batch->delivered++]);
}

void check_run(const CheckOptions *options, Report *report) {
  if (options->each) {
    Batch batch = {.options = options, .report = report};
    Tasks tasks = {options->files.count, &batch, check_file, fail_file, deliver_file};
    workers_run(&tasks, (WorkerLimits){options->jobs, INFINITY, WORKER_MEGABYTES});
  } else if (options->certificate_file) {
    json_t *records = check_records(options, report);
    certificate_save(options, records, report);
    json_decref(records);
  } else {
    check_program((Check){.options = options, .report = report});
  }
}
