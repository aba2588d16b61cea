// Judges subjects in workers, and keeps their outcomes.
#include "driver/function.h"
#include "driver/ledger.h"
#include "driver/project/lines.h"
#include "driver/project/paths.h"
#include "driver/project/progress.h"
#include "driver/project/run.h"
#include "driver/workers.h"
#include "report/record.h"

// An outcome has "record" and "lines". Its "final" is true if every run would find the same.
typedef struct {
  Run *run;
  const Ints *subjects;
  const Digest *job;
  bool reproduces;
  ProgressBar bar;
  // In a worker: the units that it last read again, which the next function often needs too.
  Arena *arena;
  Objects units;
  Program *program;
  Ledger *ledger;
  Diagnostics errors;
} Judging;

static Subject *subject_of(const Judging *judging, int task) {
  return &judging->run->subjects.items[judging->subjects->items[task]];
}

static void add_pairs(const CheckOptions *options, Program *program) {
  vec_each (pair, &options->pairs) pairs_add(program, *pair);
}

static const Strings *flags_of(Arena *arena, const Objects *units) {
  Strings *flags = arena_array(arena, Strings, units->count);
  for (int i = 0; i < units->count; i++) flags[i] = units->items[i]->compilation->flags;
  return flags;
}

static void keep_record(void *place, json_t *record) { *(json_t **)place = json_incref(record); }

static json_t *judge_in(const Judging *judging, const Subject *subject, const Program *program,
                        const Function *function, Arena *arena) {
  const Run *run = judging->run;
  CheckOptions options = *run->options;
  options.files = (Strings){0};

  options.compiler_flags = subject->piece->object->compilation->flags;
  if (judging->reproduces) {
    Objects units = slice_units(arena, &run->web, &subject->roots);
    vec_each (unit, &units) vec_push(arena, &options.files, (*unit)->compilation->real_file);
    options.project.flags_by_file = flags_of(arena, &units);
  } else {
    options.reproducer_folder = NULL;
  }
  if (program != judging->program) return function_judge(&options, program, function);
  json_t *record = NULL;
  options.jobs = 1;
  ledger_judge(judging->ledger, &options, &function, 1, keep_record, (void *)&record);
  return record;
}

static json_t *outcome_of(const Slice *slice, json_t *record) {
  return json_pack("{so so}", "lines", lines_list(slice, record), "record", record);
}

static json_t *failure_of(const Run *run, const Subject *subject, const char *message) {
  Arena *arena = arena_new();
  Slice slice = slice_make(arena, &run->web, &subject->roots, true);
  json_t *outcome =
      outcome_of(&slice, record_of_failure(slice.program->functions.items[0], message));
  arena_free(arena);
  return outcome;
}

static json_t *judge_slice(const Judging *judging, const Subject *subject, Arena *arena) {
  const Run *run = judging->run;
  Slice slice = slice_make(arena, &run->web, &subject->roots, !judging->reproduces);
  Program *program = slice.program;
  program->malloc_never_fails = run->options->question.malloc_never_fails;
  add_pairs(run->options, program);
  json_t *outcome =
      outcome_of(&slice, judge_in(judging, subject, program, program->functions.items[0], arena));
  json_object_set_new(outcome, "final", json_true());
  return outcome;
}

static void read_again(Judging *judging, const Objects *units) {
  if (units->count == judging->units.count &&
      memcmp(units->items, judging->units.items, sizeof(Object *) * (size_t)units->count) == 0)
    return;
  Arena *arena = judging->arena;
  g_clear_pointer(&judging->ledger, ledger_free);
  arena_reset(arena);
  judging->units = *units;
  vec_unshare(arena, &judging->units);
  judging->errors = (Diagnostics){0};
  FrontOptions *options = arena_one(arena, FrontOptions);
  *options = run_front_options(judging->run);
  options->flags_by_file = flags_of(arena, units);
  vec_each (unit, units) vec_push(arena, &options->files, (*unit)->compilation->file);
  judging->program = front_c_load(arena, options, &judging->errors);
  if (!judging->program) return;
  add_pairs(judging->run->options, judging->program);
  judging->ledger = ledger_new(judging->program);
}

static const Function *find_function(Arena *arena, const Program *program, const Subject *subject) {
  vec_each (each, &program->functions) {
    Position place = (*each)->position;
    if (place.line == subject->position.line && place.column == subject->position.column &&
        g_str_equal((*each)->name, subject->piece->name) &&
        g_str_equal(path_real(arena, place.file), subject->position.file))
      return *each;
  }
  return NULL;
}

// Objects do not hold annotations, so the units are read as `check` reads the files that it is
// given.
static json_t *judge_source(Judging *judging, const Subject *subject, Arena *arena) {
  const Run *run = judging->run;
  const char *obstacle = slice_obstacle(arena, &run->web, &subject->roots);
  if (obstacle)
    return failure_of(run, subject, arena_format(arena, "%s is not modelled", obstacle));
  Objects units = slice_units(arena, &run->web, &subject->roots);
  read_again(judging, &units);
  const Function *function =
      judging->program ? find_function(arena, judging->program, subject) : NULL;
  if (!function)
    return failure_of(
        run, subject,
        arena_format(arena, "its files could not be read together, for their annotations: %s",
                     judging->program ? "they changed" : judging->errors.items[0].message));
  json_t *record = judge_in(judging, subject, judging->program, function, arena);
  // Other provers stop by the clock, and their drivers are files.
  bool is_final = record_verdict(json_object_get(record, "function")) != VERDICT_UNKNOWN &&
                  !run->options->drivers.count;
  vec_each (unit, &units) is_final &= stamps_are_steady(&run->stamps, *unit);
  return json_pack("{so sb}", "record", record, "final", is_final);
}

static json_t *judge_subject(void *context, int task) {
  Judging *judging = context;
  const Subject *subject = subject_of(judging, task);
  Arena *arena = arena_new();
  json_t *outcome = judging->run->web.nodes.items[subject->roots.items[0]].is_annotated
                        ? judge_source(judging, subject, arena)
                        : judge_slice(judging, subject, arena);
  arena_free(arena);
  return outcome;
}

static json_t *fail_subject(void *context, int task, const char *reason) {
  const Judging *judging = context;
  g_autofree char *message = g_strconcat("the analysis ", reason, NULL);
  return failure_of(judging->run, subject_of(judging, task), message);
}

static void take_outcome(Run *run, Subject *subject, json_t *outcome) {
  json_decref(subject->record);
  subject->record = json_incref(json_object_get(outcome, "record"));
  lines_restore(&run->web, json_object_get(outcome, "lines"), run->here, subject->record);
}

void run_give_up(Run *run, Subject *subject, const char *reason) {
  json_t *outcome = failure_of(run, subject, reason);
  take_outcome(run, subject, outcome);
  json_decref(outcome);
}

static void store(Run *run, const Digest *key, json_t *outcome) {
  if (!run->cache.folder) return;
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  stream_json(&(Stream){.output = bytes}, outcome);
  run->statistics.unstored += !cache_write(&run->cache, key, bytes->data, bytes->len);
}

static json_t *load(const Run *run, const Digest *key) {
  size_t size;
  g_autofree char *bytes = cache_read(&run->cache, key, &size);
  return bytes ? stream_json((Stream[]){stream_reading(NULL, bytes, size)}, NULL) : NULL;
}

static Digest key_in_job(const Subject *subject, const Digest *job) {
  return digest_of((Digest[]){subject->key, *job}, 2 * sizeof(Digest));
}

// That a function needs more than some time is kept apart from its verdict, and under that time, so
// that a run with another limit tries again.
static Digest key_of_lateness(const Run *run, const Subject *subject) {
  GChecksum *sum = digest_start();
  digest_add(sum, &subject->key);
  digest_add_bytes(sum, &run->options->timeout, sizeof run->options->timeout);
  return digest_finish(sum);
}

static bool take_stored(Run *run, Subject *subject, const Digest *key) {
  json_t *outcome = load(run, key);
  if (!outcome) return false;
  take_outcome(run, subject, outcome);
  json_decref(outcome);
  return true;
}

bool run_recall(Run *run, Subject *subject) {
  if (take_stored(run, subject, &subject->key)) return true;
  Digest key = key_of_lateness(run, subject);
  bool was_late = take_stored(run, subject, &key);
  run->statistics.late_before += was_late;
  return was_late;
}

bool run_collect(Run *run, Subject *subject, const Digest *job) {
  Digest key = key_in_job(subject, job);
  if (!take_stored(run, subject, &key)) return false;
  cache_remove(&run->cache, &key);
  return true;
}

static void finish_subject(void *context, int task, json_t *outcome, bool is_late) {
  Judging *judging = context;
  Run *run = judging->run;
  Subject *subject = subject_of(judging, task);
  progress_bar_advance(&judging->bar);
  if (!judging->reproduces && (is_late || json_is_true(json_object_get(outcome, "final"))))
    store(run, is_late ? (Digest[]){key_of_lateness(run, subject)} : &subject->key, outcome);
  if (judging->job) store(run, (Digest[]){key_in_job(subject, judging->job)}, outcome);
  else take_outcome(run, subject, outcome);
}

static void judge_all(Judging *judging, const char *label) {
  const CheckOptions *options = judging->run->options;
  judging->arena = arena_new();
  judging->bar = progress_bar_start(label, judging->subjects->count);
  Tasks tasks = {judging->subjects->count, judging, judge_subject, fail_subject, NULL};
  workers_run_unordered(&tasks, (WorkerLimits){options->jobs, options->timeout, WORKER_MEGABYTES},
                        finish_subject);
  progress_bar_end(&judging->bar);
  arena_free(judging->arena);
}

void run_judge(Run *run, const Ints *subjects, const Digest *job) {
  judge_all(&(Judging){.run = run, .subjects = subjects, .job = job}, "judging");
}

void run_reproduce(Run *run) {
  Ints refuted = {0};
  for (int i = 0; i < run->subjects.count; i++)
    if (record_verdict(json_object_get(run->subjects.items[i].record, "function")) ==
        VERDICT_REFUTED)
      vec_push(run->arena, &refuted, i);
  judge_all(&(Judging){.run = run, .subjects = &refuted, .reproduces = true}, "reproducing");
}
