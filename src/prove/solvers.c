// Z3 in this process, and other provers as their drivers describe them.
#include "prove/smt.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

// Steps bound each attempt. Time is a backstop, for the places where a prover does not count.
enum { BACKSTOP_SECONDS = 10, STEPS_PER_BACKSTOP_MILLISECOND = 100 };
enum { OLD_ARITHMETIC = 2, NEW_ARITHMETIC = 6 }; // Z3's numbers for its solvers

// Pairs of a path under library/drivers and its text, and then NULL.
extern const char *const library_drivers[];

struct ProveSolvers {
  void *contexts[2]; // one for each configuration, made when first needed
  void *(*create)(void *configuration);
  void (*set_handler)(void *context, void *handler);
  const char *(*evaluate)(void *context, const char *commands);
  void (*destroy)(void *context);
  int serial;
};

ProveSolvers *prove_solvers_new(Arena *arena, const char **reason) {
  void *z3 = dlopen("libz3.so.4", RTLD_LAZY);
  if (!z3) {
    *reason = arena_format(arena, "Z3 is needed (Debian's libz3-4): %s", dlerror());
    return NULL;
  }
  void (*set_parameter)(const char *, const char *) = dlsym(z3, "Z3_global_param_set");
  set_parameter("warning", "false");
  set_parameter("auto_config", "false");
  ProveSolvers solvers = {.create = dlsym(z3, "Z3_mk_context"),
                          .set_handler = dlsym(z3, "Z3_set_error_handler"),
                          .evaluate = dlsym(z3, "Z3_eval_smtlib2_string"),
                          .destroy = dlsym(z3, "Z3_del_context")};
  return arena_copy(arena, &solvers, sizeof solvers);
}

void prove_solvers_free(ProveSolvers *solvers) {
  for (size_t i = 0; i < G_N_ELEMENTS(solvers->contexts); i++)
    if (solvers->contexts[i]) solvers->destroy(solvers->contexts[i]);
}

int smt_next_serial(ProveSolvers *solvers) { return ++solvers->serial; }

bool smt_ask_z3(ProveSolvers *solvers, const char *problem, int steps, bool uses_models) {
  void **context = &solvers->contexts[uses_models];
  if (!*context) solvers->set_handler(*context = solvers->create(NULL), NULL);
  g_autofree char *commands = g_strdup_printf(
      "(set-option :smt.mbqi %s)(set-option :smt.arith.solver %d)(push)\n%s"
      "(set-option :rlimit %d)(set-option :timeout %d)(check-sat)(set-option :rlimit 0)(pop)",
      uses_models ? "true" : "false", uses_models ? NEW_ARITHMETIC : OLD_ARITHMETIC, problem, steps,
      steps / STEPS_PER_BACKSTOP_MILLISECOND);
  const char *answer = solvers->evaluate(*context, commands);
  bool is_proved = strcmp(answer, "unsat\n") == 0;
  // After an error, this problem's assertions might still be there for the next.
  if (strstr(answer, "(error")) {
    solvers->destroy(*context);
    *context = NULL;
  }
  return is_proved;
}

static void limit_child(void *unused) {
  (void)unused;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(BACKSTOP_SECONDS);
}

static bool ask_driver(const char *driver, const char *problem) {
  g_autoptr(GKeyFile) keys = g_key_file_new();
  g_key_file_load_from_data(keys, driver, strlen(driver), G_KEY_FILE_NONE, NULL);
  g_autofree char *command = g_key_file_get_string(keys, "prover", "command", NULL);
  g_autofree char *prelude = g_key_file_get_string(keys, "prover", "prelude", NULL);
  g_autofree char *proved = g_key_file_get_string(keys, "prover", "proved", NULL);
  g_auto(GStrv) words = g_strsplit(command, " ", -1);
  g_autofree char *program = g_find_program_in_path(words[0]);
  g_autofree char *path = NULL;
  int file = program ? g_file_open_tmp("surefoot-XXXXXX.smt2", &path, NULL) : -1;
  if (file < 0) return false;
  dprintf(file, "%s\n%s(check-sat)\n", prelude, problem);
  close(file);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)words);
  g_strv_builder_add(builder, path);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  g_autofree char *answer = NULL;
  int status = 0;
  bool has_run =
      g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                   limit_child, NULL, &answer, NULL, &status, NULL);
  g_unlink(path);
  return has_run && status == 0 && strcmp(g_strstrip(answer), proved) == 0;
}

bool smt_ask_others(const char *problem) {
  g_autoptr(GString) standard = g_string_new(problem);
  g_string_replace(standard, SMT_SELDOM, "", 0);
  for (const char *const *entry = library_drivers; *entry; entry += 2)
    if (ask_driver(entry[1], standard->str)) return true;
  return false;
}
