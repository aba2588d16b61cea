#include "cli/command.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// `check` also answers --help and --version, and words that name no command.
static Command *command_named(const char *name) {
  const struct {
    const char *name;
    Command *run;
  } commands[] = {{"solve", command_solve},
                  {"infer", command_infer},
                  {"extract", command_extract},
                  {"recheck", command_recheck}};
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_strcmp0(name, commands[i].name) == 0) return commands[i].run;
  return command_check;
}

int main(int count, char **words) {
  // A worker's socket would take the place of a closed stream. Writes to these stand-ins fail.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  // If the parent left it ignored, workers could not be waited for.
  signal(SIGCHLD, SIG_DFL);
  Arena *arena = arena_new();
  Status status = command_named(count > 1 ? words[1] : NULL)(arena, words);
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
