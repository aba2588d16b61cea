#include "prove/solvers.h"

#include "prove/instances/instances.h"
#include "prove/process.h"

#include <unistd.h>

static bool is_installed(const ProveDriver *driver) {
  g_autofree char *path =
      driver->command.count ? g_find_program_in_path(driver->command.items[0]) : NULL;
  return path || !driver->command.count;
}

static void add_attempts(ProveSolvers *solvers, const ProveDriver *driver, int round) {
  vec_each (attempt, &driver->attempts) {
    if (attempt->round != round) continue;
    if (!driver->command.count && !solvers->own && !(attempt->transformations & PROVE_INSTANTIATE))
      solvers->own = attempt;
    vec_push(solvers->arena, &solvers->attempts, attempt);
  }
}

ProveSolvers *prove_solvers_open(Arena *arena, Strings names, const char *session_file,
                                 Diagnostics *errors) {
  const char *usual[] = {"z3", "cvc4", "cvc5"};
  bool is_chosen = names.count;
  if (!is_chosen) names = (Strings){.items = usual, .count = G_N_ELEMENTS(usual)};
  VEC(const ProveDriver *) drivers = {0};
  vec_each (name, &names) {
    const ProveDriver *driver = prove_driver_load(arena, *name, errors);
    if (!driver) return NULL;
    if (is_installed(driver)) {
      vec_push(arena, &drivers, driver);
    } else if (is_chosen) {
      vec_push(arena, errors,
               (Diagnostic){{.file = *name},
                            arena_format(arena, "the program '%s' is not on PATH",
                                         driver->command.items[0])});
      return NULL;
    }
  }
  ProveSolvers *solvers = arena_one(arena, ProveSolvers);
  solvers->arena = arena;
  for (int round = 0; round <= PROVE_LAST_ROUND; round++)
    vec_each (driver, &drivers) add_attempts(solvers, *driver, round);
  if (session_file) solvers->session = prove_session_open(arena, session_file, errors);
  return session_file && !solvers->session ? NULL : solvers;
}

void prove_solvers_close(ProveSolvers *solvers, Diagnostics *errors) {
  if (solvers->session) prove_session_close(solvers->session, errors);
}

void prove_solvers_isolate(ProveSolvers *solvers) { solvers->is_isolated = true; }

const char *prove_begin(ProveSolvers *solvers, const char *file, const char *name) {
  const char *reason = NULL;
  if (solvers->own && !solvers->z3) solvers->z3 = prove_z3_load(solvers->arena, &reason);
  if (reason) return reason;
  if (solvers->session) prove_session_begin(solvers->session, file, name);
  solvers->goals = g_hash_table_new(NULL, NULL);
  solvers->serial = 0;
  solvers->sources = (Ints){0};
  solvers->favourite = NULL;
  solvers->last_round = PROVE_LAST_ROUND;
  return NULL;
}

Ints prove_sources(const ProveSolvers *solvers) { return solvers->sources; }

void prove_hurry(ProveSolvers *solvers) { solvers->last_round = PROVE_LAST_ROUND - 1; }

void prove_end(ProveSolvers *solvers) {
  if (solvers->z3) prove_z3_forget(solvers->z3);
  g_clear_pointer(&solvers->instances, prove_instances_free);
  g_clear_pointer(&solvers->goals, g_hash_table_unref);
}

static int execute(const void *context) {
  const ProveAttempt *attempt = context;
  GPtrArray *words = g_ptr_array_new();
  vec_each (word, &attempt->driver->command) g_ptr_array_add(words, (void *)*word);
  vec_each (word, &attempt->options) g_ptr_array_add(words, (void *)*word);
  g_ptr_array_add(words, NULL);
  return execvp(words->pdata[0], (char **)words->pdata);
}

// Z3 cannot change all its options once it has run.
static bool runs_here(const ProveSolvers *solvers, const ProveAttempt *attempt) {
  const ProveAttempt *own = solvers->own;
  bool is_alike = own && !solvers->is_isolated && attempt->driver == own->driver &&
                  attempt->options.count == own->options.count;
  for (int i = 0; is_alike && i < own->options.count; i++)
    is_alike = strcmp(attempt->options.items[i], own->options.items[i]) == 0;
  return is_alike;
}

char *prove_run(ProveSolvers *solvers, const ProveAttempt *attempt, const Problem *problem) {
  const ProveDriver *driver = attempt->driver;
  g_autoptr(GString) text = g_string_new(driver->prelude);
  if (!driver->command.count) {
    vec_each (option, &attempt->options) g_string_append_printf(text, "(set-option %s)\n", *option);
    g_string_append(text, "(push)\n");
  }
  g_string_append_printf(text, "%s%s%s", problem->text, attempt->epilogue, problem->questions);
  if (driver->command.count)
    return prove_process_run(execute, attempt, text->str, attempt->seconds);
  return prove_z3_run(solvers->z3, text->str, attempt->seconds, !runs_here(solvers, attempt));
}

static bool matches(const char *pattern, const char *answer) {
  return pattern && answer && g_regex_match_simple(pattern, answer, 0, 0);
}

static void add_source(ProveSolvers *solvers, int source) {
  vec_each (known, &solvers->sources)
    if (*known == source) return;
  if (source) vec_push(solvers->arena, &solvers->sources, source);
}

ProveAnswer prove_attempt(FoLogic *logic, ProveSolvers *solvers, const ProveAttempt *attempt,
                          ProveAxioms axioms, ProvePart part) {
  if (attempt->transformations & PROVE_INSTANTIATE) {
    if (!solvers->instances) solvers->instances = prove_instances_new(logic);
    bool is_proved =
        solvers->instances && prove_by_instances(solvers->instances, attempt, axioms, part);
    for (int i = 0; is_proved && i < axioms.count; i++)
      add_source(solvers, axioms.items[i]->source);
    return is_proved ? PROVE_PROVED : PROVE_FAILED;
  }
  g_auto(Problem) problem =
      problem_write(logic, attempt, axioms, part, (ProveShown){0}, ++solvers->serial);
  if (attempt->features && !(attempt->features & problem.features)) return PROVE_FAILED;
  g_autofree char *answer = prove_run(solvers, attempt, &problem);
  const ProveDriver *driver = attempt->driver;
  if (matches(driver->failed, answer)) return PROVE_FAILED;
  if (matches(driver->proved, answer)) {
    for (guint i = 0; i < problem.sources->len; i++)
      add_source(solvers, g_array_index(problem.sources, int, i));
    return PROVE_PROVED;
  }
  bool is_whole = !(attempt->transformations & ~PROVE_EXPAND_DEFINITIONS) &&
                  !(problem.features & PROVE_HAS_BIT_VECTORS);
  return is_whole && matches(driver->countered, answer) ? PROVE_HOPELESS : PROVE_FAILED;
}
