#include "driver/competition.h"

#include "base/file.h"
#include "report/record.h"
#include "report/witness.h"

#include <errno.h>
#include <glib.h>

enum { LARGEST_FILE_MEGABYTES = 1 };

// Written without blanks. Surefoot does not tell a bad free from another memory fault.
static const struct {
  const char *formula;
  Property property;
} formulas[] = {{"Gvalid-free", PROPERTY_MEMORY},
                {"Gvalid-deref", PROPERTY_MEMORY},
                {"Gvalid-memtrack", PROPERTY_LEAKS},
                {"G!overflow", PROPERTY_ARITHMETIC},
                {"Fend", PROPERTY_TERMINATION}};

typedef struct {
  Arena *arena;
  CheckOptions *options;
  const char *entry;
  unsigned seen; // a bit for each of `formulas`
} Reader;

static const char *read_formula(Reader *reader, const char *formula) {
  Competition *competition = &reader->options->competition;
  Properties *properties = &reader->options->question.properties;
  for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
    if (strcmp(formula, formulas[i].formula) != 0) continue;
    *properties |= 1U << formulas[i].property;
    reader->seen |= 1U << i;
    return NULL;
  }
  g_auto(GStrv) call = g_regex_split_simple("^G!call\\((\\w+)\\(\\)\\)$", formula, 0, 0);
  if (g_strv_length(call) != 3)
    return "this property is not supported; those that are: valid-free, valid-deref, "
           "valid-memtrack, overflow, call and end";
  if (competition->error_function) return "only one function can be said not to be called";
  competition->error_function = arena_string(reader->arena, call[1]);
  *properties |= 1U << PROPERTY_ASSERTIONS;
  return NULL;
}

static const char *read_line(Reader *reader, const char *line) {
  g_autoptr(GString) packed = g_string_new(NULL);
  for (; *line; line++)
    if (!g_ascii_isspace(*line)) g_string_append_c(packed, *line);
  if (!packed->len) return NULL;
  g_auto(GStrv) parts =
      g_regex_split_simple("^CHECK\\(init\\((\\w+)\\(\\)\\),LTL\\((.+)\\)\\)$", packed->str, 0, 0);
  if (g_strv_length(parts) != 4) return "expected a line such as CHECK( init(main()), LTL(F end) )";
  if (reader->entry && strcmp(reader->entry, parts[1]) != 0)
    return "every line must start at the same function";
  reader->entry = arena_string(reader->arena, parts[1]);
  return read_formula(reader, parts[2]);
}

const char *competition_read(Arena *arena, const char *file, CheckOptions *options) {
  if (options->names.count)
    return "a property file names the entry; leave out --entry and --function";
  FileText read = file_read(arena, file, LARGEST_FILE_MEGABYTES);
  if (!read.error && !g_utf8_validate_len(read.text, read.length, NULL))
    read.error = "this is not UTF-8 text";
  if (read.error) return arena_format(arena, "%s: %s", file, read.error);
  char *text =
      arena_string(arena, read.text + (g_str_has_prefix(read.text, "\xEF\xBB\xBF") ? 3 : 0));
  g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", text, 0, 0);
  Reader reader = {arena, options, .entry = NULL};
  options->question.properties = 0;
  for (int i = 0; lines[i]; i++) {
    const char *error = read_line(&reader, lines[i]);
    if (error) return arena_format(arena, "%s:%d: %s", file, i + 1, error);
  }
  if (!reader.entry) return arena_format(arena, "%s: there is no property in this file", file);
  if ((reader.seen ^ reader.seen >> 1) & 1)
    return arena_format(arena, "%s: valid-free and valid-deref are checked only together", file);
  vec_push(arena, &options->names, reader.entry);
  options->names_are_entries = options->question.malloc_never_fails = true;
  g_autofree char *joined = g_strjoinv("\n", lines);
  options->competition.specification = arena_string(arena, g_strstrip(joined));
  return NULL;
}

// To the competition a failed assert() only ends the run, and the error function's body is no
// matter.
void competition_prepare(const CheckOptions *options, Program *program) {
  const char *name = options->competition.error_function;
  for (int i = 0; name && i < program->functions.count; i++) {
    Function *function = program->functions.items[i];
    if (function->intrinsic == INTRINSIC_FAIL) function->intrinsic = INTRINSIC_HALT;
    if (strcmp(function->name, name) != 0) continue;
    function->intrinsic = INTRINSIC_FAIL;
    function->code.count = function->loops.count = function->parameter_count = 0;
  }
}

void competition_narrow(const CheckOptions *options, Judgement *judgement) {
  if (!options->competition.specification || judgement->verdict != VERDICT_REFUTED) return;
  Finding *finding = &judgement->findings.items[0];
  if (finding->property != PROPERTY_ARITHMETIC || strstr(finding->message, "overflow")) return;
  judgement->verdict = VERDICT_UNKNOWN;
  judgement->counterexample = NULL;
  finding->detail = "this is undefined, but no overflow, so the property file does not ask for it";
}

void competition_save_witness(const CheckOptions *options, const Program *program,
                              const Judgement *judgement, json_t *record) {
  const char *path = options->competition.witness_file;
  if (!path || judgement->verdict == VERDICT_UNKNOWN) return;
  Arena *arena = arena_new();
  const char *failure = NULL;
  json_t *witness = witness_make(arena, program, judgement, options->files,
                                 options->competition.specification, &failure);
  FILE *stream = witness ? fopen(path, "w") : NULL;
  bool is_written = stream && witness_print(stream, witness);
  if (witness && !(stream && fclose(stream) == 0 && is_written)) failure = g_strerror(errno);
  json_decref(witness);
  if (failure) {
    Diagnostic error = {{.file = path},
                        arena_format(arena, "cannot write the witness: %s", failure)};
    while (json_object_get(record, "then")) record = json_object_get(record, "then");
    json_object_set_new(record, "then", record_of_error(error));
  }
  arena_free(arena);
}
