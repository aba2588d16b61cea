// libsurefoot. The engine forks, and keeps terms for the life of its process, so it runs in one of
// its own and not in the client's.
#include "surefoot.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <stdbool.h>
#include <sys/wait.h>

typedef struct {
  SurefootResult shown;
  GArray *units, *findings;
  GStringChunk *strings;
  int status; // with which the program exited, or -1
} Result;

static Result *result_new(void) {
  Result *result = g_new(Result, 1);
  *result = (Result){{SUREFOOT_ERROR, .output = ""},
                     g_array_new(FALSE, FALSE, sizeof(SurefootUnit)),
                     g_array_new(FALSE, FALSE, sizeof(SurefootFinding)),
                     g_string_chunk_new(1),
                     -1};
  return result;
}

static const char *keep(Result *result, const char *text) {
  if (!text) return NULL;
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return g_string_chunk_insert_const(result->strings, valid);
}

static void add_message(Result *result, SurefootVerdict verdict, const char *message) {
  SurefootFinding finding = {verdict, .message = keep(result, message)};
  g_array_append_val(result->findings, finding);
}

static SurefootResult *result_finish(Result *result) {
  result->shown.units = (SurefootUnit *)result->units->data;
  result->shown.unit_count = result->units->len;
  result->shown.findings = (SurefootFinding *)result->findings->data;
  result->shown.finding_count = result->findings->len;
  return &result->shown;
}

static char *library_folder;

// Found on loading, as the path may be relative to a folder that the client then leaves.
__attribute__((constructor)) static void find_library(void) {
  Dl_info library;
  g_autofree char *path =
      dladdr(&library_folder, &library) ? realpath(library.dli_fname, NULL) : NULL;
  library_folder = g_path_get_dirname(path ? path : "/");
}

// It lies beside the library in a build tree, or else under the same prefix.
static char *program_path(void) {
  g_autofree char *beside = g_build_filename(library_folder, "surefoot", NULL);
  if (g_file_test(beside, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&beside);
  return g_build_filename(library_folder, PROGRAM_FROM_LIBRARY, NULL);
}

// Sets the output, and returns what went to standard error; or NULL after adding a finding.
// `own` are the first words. `folder`, if given, is taken out of the paths in both.
static char *run(Result *result, const char *const *own, const char *const *words,
                 const char *folder) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *program = program_path();
  g_strv_builder_add(builder, program);
  g_strv_builder_addv(builder, (const char **)own);
  if (words) g_strv_builder_addv(builder, (const char **)words);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autofree char *printed = NULL, *complained = NULL;
  g_autoptr(GError) error = NULL;
  int status;
  if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &printed, &complained,
                    &status, &error)) {
    add_message(result, SUREFOOT_ERROR, error->message);
    return NULL;
  }
  if (WIFEXITED(status)) result->status = WEXITSTATUS(status);
  g_autoptr(GString) output = g_string_new(printed);
  GString *errors = g_string_new(g_strchomp(complained));
  if (folder) g_string_replace(output, folder, "", 0), g_string_replace(errors, folder, "", 0);
  result->shown.output = keep(result, output->str);
  return g_string_free(errors, FALSE);
}

// As `run`, with the text in a temporary file whose path follows the words `own`.
static char *run_on_text(Result *result, const char *const *own, const char *name, const char *text,
                         const char *const *words) {
  if (!*name || strchr(name, '/')) {
    add_message(result, SUREFOOT_ERROR, "the name must be that of a file, with no folder");
    return NULL;
  }
  g_autoptr(GError) error = NULL;
  g_autofree char *made = g_dir_make_tmp("surefoot-XXXXXX", &error);
  g_autofree char *folder = g_strconcat(made, "/", NULL), *path = g_strconcat(folder, name, NULL);
  char *errors = NULL;
  if (made && g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
    errors = run(result, (const char *[]){own[0], path, own[1], NULL}, words, folder);
  else add_message(result, SUREFOOT_ERROR, error->message);
  if (made) g_unlink(path), g_rmdir(made);
  return errors;
}

static const char *member(Result *result, const json_t *object, const char *key) {
  return keep(result, json_string_value(json_object_get(object, key)));
}

static int number(const json_t *object, const char *key) {
  return (int)json_integer_value(json_object_get(object, key));
}

static SurefootVerdict verdict_of(const json_t *object) {
  const char *name = json_string_value(json_object_get(object, "verdict"));
  if (!g_strcmp0(name, "proved") || !g_strcmp0(name, "parsed")) return SUREFOOT_PROVED;
  if (!g_strcmp0(name, "refuted")) return SUREFOOT_REFUTED;
  return g_strcmp0(name, "unknown") ? SUREFOOT_ERROR : SUREFOOT_UNKNOWN;
}

static void add_findings(Result *result, const json_t *objects) {
  size_t index;
  const json_t *object;
  json_array_foreach (objects, index, object) {
    SurefootFinding finding = {verdict_of(object),
                               member(result, object, "function"),
                               member(result, object, "property"),
                               member(result, object, "file"),
                               number(object, "line"),
                               number(object, "column"),
                               member(result, object, "message"),
                               member(result, object, "input")};
    g_array_append_val(result->findings, finding);
  }
}

// `errors` is as `run` returns it.
static SurefootResult *read_report(Result *result, const char *errors) {
  json_t *report = errors ? json_loads(result->shown.output, 0, NULL) : NULL;
  if (errors && !json_object_get(report, "verdict"))
    add_message(result, SUREFOOT_ERROR, *errors ? errors : "surefoot printed no report as JSON");
  result->shown.verdict = verdict_of(report);
  add_findings(result, json_object_get(report, "errors"));
  add_findings(result, json_object_get(report, "findings"));
  size_t index;
  const json_t *function;
  json_array_foreach (json_object_get(report, "functions"), index, function) {
    SurefootUnit unit = {member(result, function, "name"),
                         member(result, function, "file"),
                         number(function, "line"),
                         verdict_of(function),
                         member(result, function, "requires"),
                         member(result, function, "ensures")};
    g_array_append_val(result->units, unit);
    add_findings(result, json_object_get(function, "reasons"));
  }
  json_decref(report);
  return result_finish(result);
}

static const char *const check_words[] = {"check", "--format=json", NULL};

SurefootResult *surefoot_check(const char *const *words) {
  Result *result = result_new();
  g_autofree char *errors = run(result, check_words, words, NULL);
  return read_report(result, errors);
}

SurefootResult *surefoot_check_text(const char *name, const char *text, const char *const *words) {
  Result *result = result_new();
  g_autofree char *errors = run_on_text(result, check_words, name, text, words);
  return read_report(result, errors);
}

static void read_answers(Result *result, const char *errors) {
  bool is_seen[SUREFOOT_UNKNOWN + 1] = {false};
  g_auto(GStrv) lines = g_strsplit(result->shown.output, "\n", -1);
  for (char **line = lines; *line; line++) {
    SurefootUnit unit = {"check-sat", .verdict = g_str_equal(*line, "unsat") ? SUREFOOT_PROVED
                                                 : g_str_equal(*line, "sat") ? SUREFOOT_REFUTED
                                                                             : SUREFOOT_UNKNOWN};
    if (unit.verdict == SUREFOOT_UNKNOWN && !g_str_equal(*line, "unknown")) continue;
    g_array_append_val(result->units, unit);
    is_seen[unit.verdict] = true;
  }
  // A script's answers are whole only if the program ended as they say.
  bool is_whole =
      result->units->len && result->status == (is_seen[SUREFOOT_UNKNOWN] ? SUREFOOT_UNKNOWN : 0);
  result->shown.verdict = !is_whole                   ? SUREFOOT_ERROR
                          : is_seen[SUREFOOT_REFUTED] ? SUREFOOT_REFUTED
                          : is_seen[SUREFOOT_UNKNOWN] ? SUREFOOT_UNKNOWN
                                                      : SUREFOOT_PROVED;
  if (!is_whole) add_message(result, SUREFOOT_ERROR, *errors ? errors : "surefoot gave no answer");
  else if (*errors) add_message(result, SUREFOOT_UNKNOWN, errors);
}

SurefootResult *surefoot_solve(const char *script, const char *const *words) {
  Result *result = result_new();
  g_autofree char *errors =
      run_on_text(result, (const char *[]){"solve", NULL}, "script.smt2", script, words);
  if (errors) read_answers(result, errors);
  return result_finish(result);
}

void surefoot_free(SurefootResult *result) {
  Result *whole = (Result *)result;
  if (!whole) return;
  g_array_unref(whole->units);
  g_array_unref(whole->findings);
  g_string_chunk_free(whole->strings);
  g_free(whole);
}

const char *surefoot_version(void) { return SUREFOOT_VERSION; }
