#include "driver/project/project.h"

#include "driver/project/baseline.h"
#include "driver/project/paths.h"
#include "driver/project/run.h"
#include "driver/project/summary.h"
#include "report/record.h"

typedef struct {
  Run run;
  Report *report;
  Diagnostics errors; // these end the run
  Baseline old, new;  // each has a path if it was asked for
  Status change;      // the status that a baseline gives
} Project;

static void fail(Project *project, const char *file, const char *message) {
  if (message)
    vec_push(project->run.arena, &project->errors, (Diagnostic){{.file = file}, message});
}

// A file of contracts is read with the flags of the first unit, and may include any unit's headers.
static void add_contract_files(Run *run) {
  Compilation model = run->compilations.items[0];
  vec_unshare(run->arena, &model.flags);
  vec_unshare(run->arena, &model.include_folders);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  vec_each (compilation, &run->compilations)
    vec_each (folder, &compilation->include_folders) {
      if (!g_hash_table_add(seen, (void *)*folder)) continue;
      vec_push(run->arena, &model.flags, arena_format(run->arena, "-I%s", *folder));
      vec_push(run->arena, &model.include_folders, *folder);
    }
  model.holds_contracts = true;
  vec_each (file, &run->options->project.contract_files) {
    model.file = model.real_file = model.output = *file;
    vec_push(run->arena, &run->compilations, model);
  }
}

static void read_build(Project *project) {
  Run *run = &project->run;
  const ProjectOptions *options = &run->options->project;
  g_autofree char *joined = g_build_filename(options->build_folder, "compile_commands.json", NULL);
  const char *path = arena_string(run->arena, joined);
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    fail(project, path,
         "there is no such file; 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON' or 'bear -- make' "
         "writes one");
    return;
  }
  Compilations all = database_read(run->arena, path, &project->errors);
  vec_each (compilation, &all) {
    if (path_matches(&options->excluded, compilation->real_file)) continue;
    vec_each (flag, &run->options->compiler_flags) vec_push(run->arena, &compilation->flags, *flag);
    vec_push(run->arena, &run->compilations, *compilation);
  }
  if (project->errors.count) return;
  if (!run->compilations.count)
    fail(project, path,
         all.count ? "every C file of this build is excluded" : "this build compiles no C file");
  else if (options->contract_files.count) add_contract_files(run);
}

static void prepare(Project *project) {
  Run *run = &project->run;
  const ProjectOptions *options = &run->options->project;
  read_build(project);
  if (project->old.path) baseline_read(&project->old, false, &project->errors);
  if (project->new.path) baseline_read(&project->new, true, &project->errors);
  if (project->errors.count) return;
  const char *folder = options->uses_no_cache ? NULL
                       : options->cache_folder
                           ? options->cache_folder
                           : arena_format(run->arena, "%s/.surefoot-cache", options->build_folder);
  fail(project, folder, cache_open(run->arena, folder, &run->cache));
}

static void judge_subjects(Project *project) {
  Run *run = &project->run;
  Ints missing = {0};
  for (int i = 0; i < run->subjects.count; i++)
    if (!run_recall(run, &run->subjects.items[i])) vec_push(run->arena, &missing, i);
  run->statistics.judged = missing.count;
  if (run->options->project.uses_slurm) fail(project, NULL, run_submit(run, &missing));
  else run_judge(run, &missing, NULL);
  if (run->options->reproducer_folder && !project->errors.count) run_reproduce(run);
}

// The notes of a function are not shown unless the function is.
static void lift_assumptions(const json_t *function, Report *report) {
  static const char opening[] = "it assumes ";
  size_t index;
  const json_t *note;
  json_array_foreach (json_object_get(function, "notes"), index, note)
    if (g_str_has_prefix(json_string_value(note), opening))
      report_assume(report, json_string_value(note) + strlen(opening));
}

static void list_assumptions(const Run *run, Report *report) {
  vec_each (subject, &run->subjects)
    lift_assumptions(json_object_get(subject->record, "function"), report);
  const ProjectOptions *options = &run->options->project;
  vec_each (allocator, &options->allocators)
    report_assume(report, arena_format(run->arena, "%s does what %s does (surefoot.yml)",
                                       allocator->pattern, allocator->model));
  vec_each (file, &options->contract_files)
    report_assume(report,
                  arena_format(run->arena, "%s is right about what it describes (surefoot.yml)",
                               path_below(run->here, *file)));
  if (run->link.has_chosen)
    report_assume(report,
                  "a name that several files define means the definition nearest to its use");
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void print_changes(TextOutput out, const json_t *changes) {
  const json_t *lost = json_object_get(changes, "lost_proofs");
  if (json_array_size(lost)) fputs("no longer proved:\n", out.stream);
  size_t index;
  json_t *function;
  json_array_foreach (lost, index, function) {
    json_t *record = json_pack("{sO s{}}", "function", function, "shown");
    text_function(out, record, json_object_get(record, "shown"));
    json_decref(record);
  }
  size_t fresh = json_array_size(json_object_get(changes, "new_findings"));
  size_t known = (size_t)record_number(changes, "known_findings");
  text_line(out, "against the baseline: %zu new finding%s, %zu lost proof%s, %zu known finding%s",
            fresh, plural(fresh), json_array_size(lost), plural(json_array_size(lost)), known,
            plural(known));
}

// Text shows the bugs, or against a baseline the new ones, unless it is to show every function.
static void add_records(const Project *project, const json_t *records, const json_t *changes) {
  const CheckOptions *options = project->run.options;
  g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
  size_t index, other;
  json_t *record, *finding;
  json_array_foreach (json_object_get(changes, "new_findings"), index, finding)
    g_hash_table_add(fresh, finding);
  bool lists = options->project.lists_functions || options->names.count, has_shown = lists;
  json_array_foreach (records, index, record) {
    bool is_shown = lists;
    json_array_foreach (json_object_get(record, "findings"), other, finding)
      is_shown |= !changes || g_hash_table_contains(fresh, finding);
    has_shown |= is_shown;
    (is_shown ? report_add : report_count)(project->report, record);
    if (json_object_get(record, "then"))
      report_add(project->report, json_object_get(record, "then"));
  }
  const TextOutput *out = report_text_output(project->report);
  if (out && has_shown && json_array_size(records)) fputc('\n', out->stream);
}

static void report_subjects(Project *project) {
  const Run *run = &project->run;
  json_t *records = json_array();
  vec_each (subject, &run->subjects) json_array_append(records, subject->record);
  json_t *changes = project->old.path ? baseline_compare(&project->old, records) : NULL;
  json_t *summary = summary_make(records, run->options->question.properties);
  add_records(project, records, changes);
  list_assumptions(run, project->report);
  const TextOutput *out = report_text_output(project->report);
  if (out && run->subjects.count && !run->options->names.count) summary_print(*out, summary);
  if (out && changes) print_changes(*out, changes);
  project->change = json_array_size(json_object_get(changes, "new_findings"))  ? STATUS_REFUTED
                    : json_array_size(json_object_get(changes, "lost_proofs")) ? STATUS_UNKNOWN
                                                                               : STATUS_PROVED;
  report_attach(project->report, "summary", summary);
  if (changes) report_attach(project->report, "baseline", changes);
  if (project->new.path) baseline_write(&project->new, records, &project->errors);
  json_decref(records);
}

// These differ between runs, and so are no part of the report.
static void print_statistics(const Run *run) {
  const Statistics *statistics = &run->statistics;
  fflush(stdout);
  if (statistics->unstored)
    text_line(text_output(stderr), "%s: warning: %d results could not be stored", run->cache.folder,
              statistics->unstored);
  if (!run->options->project.shows_statistics) return;
  fprintf(stderr,
          "%d units, %d parsed; %d functions, %d judged, %d not tried again for lack of time\n",
          run->compilations.count, statistics->parsed, run->subjects.count, statistics->judged,
          statistics->late_before);
}

static void check_build(Project *project) {
  Run *run = &project->run;
  stamps_init(&run->stamps, run->arena);
  run_load_units(run);
  web_init(&run->web, &run->link);
  size_t index, other;
  const json_t *failure, *record;
  json_array_foreach (run->failures, index, failure)
    json_array_foreach (failure, other, record) report_add(project->report, record);
  run_choose_subjects(run, &project->errors);
  if (run->options->project.slurm_job) {
    fail(project, NULL, run_serve(run));
  } else if (!project->errors.count && !run->options->question.parse_only) {
    judge_subjects(project);
    cache_prune(&run->cache);
    if (!project->errors.count) report_subjects(project);
  }
  vec_each (subject, &run->subjects) json_decref(subject->record);
  web_free(&run->web);
  link_free(&run->link);
  stamps_free(&run->stamps);
}

Status project_check(Arena *arena, const CheckOptions *options, Report *report) {
  g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func(g_free);
  Properties properties = options->question.properties;
  Project project = {
      {arena, options, path_real(arena, "."), .failures = json_array(), .buffers = buffers},
      report,
      .old = {arena, options->project.baseline_file, properties, NULL},
      .new = {arena, options->project.new_baseline_file, properties, NULL}};
  prepare(&project);
  if (!project.errors.count) check_build(&project);
  report_add_errors(report, &project.errors);
  Status status = report_finish(report);
  print_statistics(&project.run);
  json_decref(project.run.failures);
  json_decref(project.old.document);
  json_decref(project.new.document);
  return status != STATUS_ERROR && (project.old.path || project.new.path) ? project.change : status;
}
