// Tries to prove whole programs with the searches for bugs off, so that a faulty program puts the
// prover to the test. A program that is proved is then searched for a fault as well. Prints a line
// for each file: "proved", "unknown", "contradicted: ..." or "failed: ...".
#include "arith/effort.h"
#include "bugs/fuzz.h"
#include "driver/workers.h"
#include "front/c/front.h"
#include "kernel/judge.h"
#include "shape/search.h"
#include "termination/search.h"

#include <glib.h>
#include <stdio.h>

enum {
  RANKING_STEPS = 1000000,
  EXHAUSTIVE_STEPS = 16000,
  BUG_STEPS = 4000,
  FUZZ_STEPS = 100000,
  MEGABYTES = 4096,
};

typedef struct {
  Strings files;
  FrontOptions front;
  Properties properties;
} Batch;

static bool is_proof(Arena *arena, const Task *task, const Checked *safety) {
  if (!safety) return false;
  const Ranking *ranking =
      properties_have(task->properties, PROPERTY_TERMINATION)
          ? termination_search(arena, checked_system(safety), &(Budget){RANKING_STEPS})
          : NULL;
  Verdict verdict = judge_proof(arena, safety, ranking, NULL).verdict;
  effort_take();
  return verdict == VERDICT_PROVED;
}

static bool finds_proof(Arena *arena, const Task *task) {
  ShapeSearch *shapes = shape_search_new(arena, task, &(Guidance){0});
  if (is_proof(arena, task, shape_search_without_memory(shapes))) return true;
  for (const Checked *safety; (safety = shape_search_next(shapes, false));)
    if (is_proof(arena, task, safety)) return true;
  return is_proof(arena, task, shape_search_exhaustive(shapes, EXHAUSTIVE_STEPS));
}

static json_t *judge_main(Arena *arena, const Program *program, Properties properties) {
  Task task = {machine_new(arena, program), NULL, properties, true};
  for (int i = 0; i < program->functions.count; i++)
    if (!strcmp(program->functions.items[i]->name, "main"))
      task.function = program->functions.items[i];
  if (!task.function) return json_string("failed: there is no main");
  if (!finds_proof(arena, &task)) return json_string("unknown");
  BugSearch bugs = bugs_search(arena, &task, BUG_STEPS);
  if (!bugs.is_refuted) bugs_fuzz(arena, &task, FUZZ_STEPS, &bugs);
  if (!bugs.is_refuted) return json_string("proved");
  const Finding *finding = bugs.judgement.findings.items;
  return json_sprintf("contradicted: line %d: %s", finding->position.line, finding->message);
}

static json_t *judge_file(void *context, int index) {
  const Batch *batch = context;
  Arena *arena = arena_new();
  FrontOptions front = batch->front;
  front.files = (Strings){.items = &batch->files.items[index], .count = 1};
  Diagnostics errors = {0};
  const Program *program = front_c_load(arena, &front, &errors);
  json_t *line = program ? judge_main(arena, program, batch->properties)
                         : json_sprintf("failed: %s", errors.items[0].message);
  arena_free(arena);
  return json_pack("[o]", line);
}

static json_t *fail_file(void *context G_GNUC_UNUSED, int index G_GNUC_UNUSED, const char *reason) {
  return json_pack("[o]", json_sprintf("failed: %s", reason));
}

static void print_line(void *context G_GNUC_UNUSED, json_t *line) {
  puts(json_string_value(json_array_get(line, 0)));
  fflush(stdout);
}

int main(int argc, char **argv) {
  g_autofree char *names = NULL;
  gboolean math_integers = false;
  double timeout = 10;
  const GOptionEntry entries[] = {
      {"property", 0, 0, G_OPTION_ARG_STRING, &names, "Check only these", "LIST"},
      {"math-integers", 0, 0, G_OPTION_ARG_NONE, &math_integers, "Unbounded int", NULL},
      {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &timeout, "For each file", "SECONDS"},
      {0}};
  g_autoptr(GOptionContext) context = g_option_context_new("FILE... [-- COMPILER FLAGS]");
  g_option_context_add_main_entries(context, entries, NULL);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &error)) {
    fprintf(stderr, "error: %s\n", error->message);
    return 2;
  }
  Arena *arena = arena_new();
  Batch batch = {.front.math_integers = math_integers};
  for (Property property = 0; property < PROPERTY_COUNT; property++)
    if (!names || strstr(names, property_name(property))) batch.properties |= 1U << property;
  Strings *list = &batch.files;
  for (int i = 1; i < argc; i++)
    if (!strcmp(argv[i], "--")) list = &batch.front.compiler_flags;
    else vec_push(arena, list, argv[i]);
  workers_run(&(Tasks){batch.files.count, &batch, judge_file, fail_file, print_line},
              (WorkerLimits){1, timeout, MEGABYTES});
  arena_free(arena);
  return 0;
}
