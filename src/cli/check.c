#include "cli/command.h"
#include "cli/options.h"
#include "driver/project/config.h"
#include "driver/project/project.h"

Status command_check(Arena *arena, char *const *words) {
  Options options = options_parse(arena, words);
  if (options.reply) {
    fputs(options.reply, stdout);
    return STATUS_PROVED;
  }
  Diagnostics errors = {0};
  bool is_project = options.check.project.build_folder;
  if (options.error)
    vec_push(
        arena, &errors,
        (Diagnostic){.message = arena_format(arena, "%s (see 'surefoot --help')", options.error)});
  else if (is_project) config_read(arena, &options.check, &errors);
  Report *report =
      report_new(options.format, options.check.question, text_output(stdout), text_output(stderr));
  if (errors.count) report_add_errors(report, &errors);
  else if (is_project) return project_check(arena, &options.check, report);
  else check_run(&options.check, report);
  return report_finish(report);
}
