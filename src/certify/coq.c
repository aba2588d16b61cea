#include "certify/coq.h"

#include "certify/kinds.h"
#include "certify/tree.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A number in a certificate can stand for a list of that length.
static const rlim_t MOST_BYTES = (rlim_t)4 << 30;

// The library lies beside a program in its build tree, or under the prefix of an installed one.
static const char *find_library(Arena *arena) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : ".");
  const char *places[] = {"coq", INSTALLED_COQ_LIBRARY};
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    const char *library = arena_format(arena, "%s/%s", folder, places[i]);
    if (g_file_test(arena_format(arena, "%s/Definitions.vo", library), G_FILE_TEST_EXISTS))
      return library;
  }
  return NULL;
}

// Each claim is a module of its own, so that the names of different kinds do not meet.
static const char *append_claim(Arena *arena, GString *script, const json_t *claim, size_t number) {
  const char *name = json_string_value(json_object_get(claim, "kind"));
  const ClaimKind *kind = claim_kind_named(name);
  if (!kind) return arena_format(arena, "its kind '%.40s' is unknown", name);
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) statement = g_string_new(NULL);
  g_autoptr(GString) proof = g_string_new(NULL);
  g_string_printf(text,
                  "Require Surefoot.%s.\nModule Claim%zu.\nImport Surefoot.%s.\n"
                  "Local Open Scope Z_scope.\n",
                  kind->module, number, kind->module);
  const char *error = tree_print(arena, text, statement, "statement",
                                 json_object_get(claim, "statement"), kind->constructors);
  if (!error)
    error = tree_print(arena, text, proof, "proof", json_object_get(claim, "proof"),
                       kind->constructors);
  if (error) return error;
  g_string_append_printf(script,
                         "%sDefinition statement := %s.\nTheorem claim : %s statement.\n"
                         "Proof. apply (%s statement %s). vm_cast_no_check (eq_refl true). Qed.\n"
                         "Goal True. idtac \"accepted\". exact I. Qed.\nEnd Claim%zu.\n",
                         text->str, statement->str, kind->meaning, kind->soundness, proof->str,
                         number);
  return NULL;
}

static void limit_child(void *seconds) {
  struct rlimit stack;
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = MIN(stack.rlim_max, MOST_BYTES / 4);
  setrlimit(RLIMIT_STACK, &stack);
  setrlimit(RLIMIT_AS, &(struct rlimit){MOST_BYTES, MOST_BYTES});
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm((unsigned)ceil(MIN(*(double *)seconds, 1e8)));
}

static void remove_folder(const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    g_unlink(file);
  }
  g_rmdir(path);
}

// Coq's message, on one line.
static const char *message_of(Arena *arena, const char *errors) {
  const char *start = strstr(errors, "Error:");
  g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
  g_autofree char *text = g_utf8_make_valid(start ? start + strlen("Error:") : errors, -1);
  g_autofree char *line = g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL);
  return arena_format(arena, "%.300s", g_strstrip(line));
}

static CoqOutcome read_outcome(Arena *arena, int status, const char *out, const char *errors) {
  CoqOutcome outcome = {COQ_ACCEPTED, 0, NULL};
  for (const char *at = out; (at = strstr(at, "accepted\n")); at++) outcome.accepted++;
  if (status == 0) return outcome;
  const char *message = message_of(arena, errors);
  outcome.kind = COQ_GAVE_UP;
  if (WIFSIGNALED(status)) {
    outcome.reason =
        WTERMSIG(status) == SIGALRM ? "the time limit has passed" : g_strsignal(WTERMSIG(status));
  } else if (strstr(message, "Stack overflow") || strstr(message, "Out of memory")) {
    outcome.reason = message;
  } else if (strstr(message, ".vo") || strstr(message, "Cannot find a physical path")) {
    outcome.kind = COQ_UNAVAILABLE;
    outcome.reason =
        arena_format(arena, "Coq cannot load the library; build it again: %s", message);
  } else {
    outcome.kind = COQ_REFUSED;
    outcome.reason = strstr(message, "\"true = true\"")
                         ? "Coq's checker does not accept its proof"
                         : arena_format(arena, "Coq says: %s", message);
  }
  return outcome;
}

static CoqOutcome run(Arena *arena, const char *program, const char *library, const GString *script,
                      double seconds) {
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_dir_make_tmp("surefoot-XXXXXX", &error);
  g_autofree char *out = NULL;
  g_autofree char *errors = NULL;
  const char *words[] = {program, "-q", "-noglob", "-Q", library, "Surefoot", "Claims.v", NULL};
  int status = 0;
  bool has_run =
      folder &&
      g_file_set_contents_full(arena_format(arena, "%s/Claims.v", folder), script->str,
                               (gssize)script->len, G_FILE_SET_CONTENTS_NONE, 0600, &error) &&
      g_spawn_sync(folder, (char **)words, NULL, G_SPAWN_DEFAULT, limit_child, &seconds, &out,
                   &errors, &status, &error);
  if (folder) remove_folder(folder);
  if (has_run) return read_outcome(arena, status, out, errors);
  return (CoqOutcome){COQ_UNAVAILABLE,
                      .reason = arena_format(arena, "cannot run Coq: %s", error->message)};
}

CoqOutcome coq_check(Arena *arena, const json_t *claims, double seconds) {
  g_autofree char *program = g_find_program_in_path("coqc");
  const char *library = find_library(arena);
  if (!program)
    return (CoqOutcome){COQ_UNAVAILABLE, .reason = "'coqc' was not found; install Coq 8.16, as "
                                                   "with 'apt install coq'"};
  if (!library)
    return (CoqOutcome){COQ_UNAVAILABLE,
                        .reason = "Surefoot's Coq library was not found; with Coq installed, "
                                  "configure and build Surefoot again"};
  g_autoptr(GString) script = g_string_new(NULL);
  const char *error = NULL;
  size_t count = 0;
  while (count < json_array_size(claims) &&
         !(error = append_claim(arena, script, json_array_get(claims, count), count + 1)))
    count++;
  CoqOutcome outcome = {COQ_ACCEPTED, 0, NULL};
  if (count > 0) outcome = run(arena, program, library, script, seconds);
  if (outcome.kind != COQ_ACCEPTED) return outcome;
  if (outcome.accepted != count)
    return (CoqOutcome){COQ_UNAVAILABLE, .reason = "'coqc' ended without checking every claim"};
  return error ? (CoqOutcome){COQ_REFUSED, count, error} : outcome;
}
