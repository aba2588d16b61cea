#include "driver/recheck.h"
#include "cli/command.h"

Status command_recheck(Arena *arena, char *const *words) {
  g_autofree char *timeout = NULL;
  const GOptionEntry table[] = {
      {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
       arena_format(arena, "Stop Coq after this long (default: %d)", DEFAULT_TIMEOUT), "SECONDS"},
      G_OPTION_ENTRY_NULL};
  Usage usage = {
      "recheck", "CERTIFICATE [SOURCE]",
      "Has Coq check a certificate from --certificate, and prints the statements that it\n"
      "proved. Given the source, confirms that they are about it.",
      "0 all proved, 1 refused, 2 bad usage or input or no Coq, 3 something not certified", table};
  Strings files = {0};
  Status status;
  if (!command_parse(arena, &usage, words, &files, &status)) return status;
  RecheckOptions options = {0};
  const char *error = command_read_timeout(arena, timeout, &options.timeout);
  if (error) return command_refuse(error);
  if (files.count < 1 || files.count > 2)
    return command_refuse("'recheck' takes a certificate, and perhaps its source");
  options.certificate = files.items[0];
  if (files.count > 1) options.source = files.items[1];
  return recheck_run(&options, text_output(stdout), text_output(stderr));
}
