#include "driver/infer.h"
#include "cli/command.h"

Status command_infer(Arena *arena, char *const *words) {
  gboolean writes = FALSE, math_integers = FALSE, malloc_never_fails = FALSE;
  g_auto(GStrv) properties = NULL;
  const GOptionEntry table[] = {
      {"write", 0, 0, G_OPTION_ARG_NONE, &writes, "Put the annotations into the files", NULL},
      {"property", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &properties,
       "Ask only what these need, separated by commas", "LIST"},
      {"math-integers", 0, 0, G_OPTION_ARG_NONE, &math_integers,
       "Make int and wider signed types unbounded", NULL},
      {"malloc-never-fails", 0, 0, G_OPTION_ARG_NONE, &malloc_never_fails,
       "Assume that allocation succeeds", NULL},
      G_OPTION_ENTRY_NULL};
  Usage usage = {"infer", "FILE... [-- COMPILER FLAGS]",
                 "Prints C files with the contracts, predicates and loop invariants that were\n"
                 "inferred, as annotations that 'surefoot check --no-infer' accepts.",
                 "0 every function is annotated, 1 one is refuted, 2 bad usage or input,\n  3 one "
                 "is left without annotations",
                 table};
  InferOptions options = {.timeout = DEFAULT_TIMEOUT};
  Strings own = {0};
  for (; *words && strcmp(*words, "--") != 0; words++) vec_push(arena, &own, *words);
  while (*words && *++words) vec_push(arena, &options.front.compiler_flags, *words);
  vec_push(arena, &own, NULL);
  Status status;
  if (!command_parse(arena, &usage, (char *const *)own.items, &options.front.files, &status))
    return status;
  const char *error = command_read_properties(arena, properties, &options.properties);
  if (error || options.front.files.count == 0)
    return command_refuse(error ? error : "expected a C file");
  options.front.math_integers = math_integers;
  options.front.malloc_never_fails = malloc_never_fails;
  options.writes = writes;
  return infer_run(&options, stdout, stderr);
}
