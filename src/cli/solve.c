#include "driver/solve.h"
#include "cli/command.h"

Status command_solve(Arena *arena, char *const *words) {
  gboolean proof = FALSE, model = FALSE;
  g_autofree char *timeout = NULL;
  g_autofree char *certificate = NULL;
  const GOptionEntry table[] = {
      {"proof", 0, 0, G_OPTION_ARG_NONE, &proof, "Print the derivation after unsat", NULL},
      {"model", 0, 0, G_OPTION_ARG_NONE, &model, "Print the stack and heap after sat", NULL},
      {"certificate", 0, 0, G_OPTION_ARG_FILENAME, &certificate,
       "Save the proofs and models in FILE, for 'surefoot recheck'", "FILE"},
      {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
       arena_format(arena, "Give up after this long (default: %d)", DEFAULT_TIMEOUT), "SECONDS"},
      G_OPTION_ENTRY_NULL};
  Usage usage = {
      "solve", "[FILE]",
      "Answers sat, unsat or unknown for each check-sat of a separation-logic problem in\n"
      "SL-COMP's format. Reads standard input if there is no file, or it is '-'.",
      "0 all answered, 2 bad usage or input, 3 something unknown", table};
  Strings files = {0};
  Status status;
  if (!command_parse(arena, &usage, words, &files, &status)) return status;
  SolveOptions options = {
      .certificate_file = certificate, .prints_proof = proof, .prints_model = model};
  const char *error = command_read_timeout(arena, timeout, &options.timeout);
  if (error) return command_refuse(error);
  if (files.count > 1) return command_refuse("'solve' takes one file");
  if (files.count && strcmp(files.items[0], "-") != 0) options.file = files.items[0];
  return solve_run(&options, text_output(stdout), text_output(stderr));
}
