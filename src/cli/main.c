#include "cli/options.h"
#include "report/record.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static Status run(Arena *arena, char *const *words) {
  Options options = options_parse(arena, words);
  if (options.reply) {
    fputs(options.reply, stdout);
    return STATUS_PROVED;
  }
  if (options.is_solve && !options.error)
    return solve_run(&options.solve, text_output(stdout), text_output(stderr));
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

int main(int count, char **words) {
  (void)count;
  // A worker's socket would take the place of a closed stream. Writes to these stand-ins fail.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  // If the parent left it ignored, workers could not be waited for.
  signal(SIGCHLD, SIG_DFL);
  Arena *arena = arena_new();
  Status status = run(arena, words);
  arena_free(arena);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    fputs("surefoot: error: cannot write to standard output\n", stderr);
    status = STATUS_ERROR;
  }
#ifdef __SANITIZE_ADDRESS__
  return status; // LeakSanitizer runs at exit.
#else
  _exit(status); // LLVM's destructors have nothing useful to do.
#endif
}
