#include "cli/command.h"
#include "cli/options.h"
#include "report/record.h"

Status command_check(Arena *arena, char *const *words) {
  Options options = options_parse(arena, words);
  if (options.reply) {
    fputs(options.reply, stdout);
    return STATUS_PROVED;
  }
  Report *report =
      report_new(options.format, options.check.question, text_output(stdout), text_output(stderr));
  if (options.error) {
    const char *message = arena_format(arena, "%s (see 'surefoot --help')", options.error);
    json_t *record = record_of_error((Diagnostic){.message = message});
    report_add(report, record);
    json_decref(record);
  } else {
    check_run(&options.check, report);
  }
  return report_finish(report);
}
