// Runs a C program in the interpreter, with every property on and every choice 0, and prints how
// the run ended. Exits 0 if the entry function returned, 1 if not, and 2 on bad usage or input.
#include "front/c/front.h"
#include "ir/interpret.h"
#include "support/ir_print.h"

#include <glib.h>
#include <stdio.h>

typedef struct {
  char *entry;
  gint64 steps;
  gboolean math_integers, prints_ir, prints_steps;
} Options;

static const Function *find_function(const Program *program, const char *name) {
  for (int i = 0; i < program->functions.count; i++)
    if (!strcmp(program->functions.items[i]->name, name)) return program->functions.items[i];
  return NULL;
}

static void print_position(FILE *stream, Position position) {
  if (position.file) fprintf(stream, "%s:%d:%d: ", position.file, position.line, position.column);
}

static int report(Arena *arena, const Run *run) {
  static const char *const ends[] = {"ended", "violated", "discarded", "unmodelled", "unfinished"};
  if (run->end == RUN_ENDED && run->returned) {
    printf("returned %s\n", num_text(arena, run->result));
    return 0;
  }
  print_position(stdout, run->position);
  printf("%s", ends[run->end]);
  if (run->end == RUN_VIOLATED) printf(" %s", property_name(run->property));
  if (run->message) printf(": %s", run->message);
  if (run->detail) printf("; %s", run->detail);
  printf("\n");
  return 1;
}

static int interpret(Arena *arena, const Options *options, const FrontOptions *front) {
  Diagnostics errors = {0};
  const Program *program = front_c_load(arena, front, &errors);
  vec_each (error, &errors) {
    print_position(stderr, error->position);
    fprintf(stderr, "error: %s\n", error->message);
  }
  if (!program) return 2;
  if (options->prints_ir) fputs(ir_print_program(arena, program), stdout);
  const char *entry = options->entry ? options->entry : "main";
  Input input = {.function = find_function(program, entry), .is_whole_program = true};
  if (!input.function) {
    fprintf(stderr, "error: there is no function '%s'\n", entry);
    return 2;
  }
  for (int i = 0; i < input.function->parameter_count; i++) vec_push(arena, &input.arguments, {0});
  Budget budget = {options->steps};
  Run run = ir_interpret(arena, program, &input, PROPERTIES_ALL, &budget);
  if (options->prints_steps) printf("%" G_GINT64_FORMAT " steps\n", options->steps - budget.steps);
  return report(arena, &run);
}

int main(int argc, char **argv) {
  Options options = {.steps = 1000000000};
  const GOptionEntry entries[] = {
      {"entry", 0, 0, G_OPTION_ARG_STRING, &options.entry, "Start here, not at main", "NAME"},
      {"steps", 0, 0, G_OPTION_ARG_INT64, &options.steps, "Give up after so many", "N"},
      {"math-integers", 0, 0, G_OPTION_ARG_NONE, &options.math_integers, "Unbounded int", NULL},
      {"print-ir", 0, 0, G_OPTION_ARG_NONE, &options.prints_ir, "Print the program first", NULL},
      {"print-steps", 0, 0, G_OPTION_ARG_NONE, &options.prints_steps, "Count the steps", NULL},
      {0}};
  g_autoptr(GOptionContext) context = g_option_context_new("FILE... [-- COMPILER FLAGS]");
  g_option_context_add_main_entries(context, entries, NULL);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &error) || argc < 2) {
    fprintf(stderr, "error: %s\n", error ? error->message : "no file to run");
    return 2;
  }
  Arena *arena = arena_new();
  FrontOptions front = {.math_integers = options.math_integers};
  Strings *list = &front.files;
  for (int i = 1; i < argc; i++)
    if (!strcmp(argv[i], "--")) list = &front.compiler_flags;
    else vec_push(arena, list, argv[i]);
  int status = interpret(arena, &options, &front);
  arena_free(arena);
  g_free(options.entry);
  return status;
}
