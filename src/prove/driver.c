#include "prove/driver.h"

#include "base/file.h"
#include "base/rejection.h"

#include <glib.h>

enum { VERSION = 1, LARGEST_FILE_MEGABYTES = 1, MOST_SECONDS = 3600 };

// Pairs of a path under library/drivers and its text, and then NULL.
extern const char *const library_drivers[];

typedef struct {
  Rejection failure;
  Position place;
  const char *name;
  json_t *root;
} Reader;

#define refuse(reader, ...) reject(&(reader)->failure, (reader)->place, __VA_ARGS__)

// `list` may be NULL.
static Strings read_strings(Reader *reader, const json_t *list, const char *key) {
  if (list && !json_is_array(list)) refuse(reader, "'%s' must be a list of strings", key);
  Strings strings = {0};
  for (size_t i = 0; i < json_array_size(list); i++) {
    const char *text = json_string_value(json_array_get(list, i));
    if (!text) refuse(reader, "'%s' must be a list of strings", key);
    vec_push(reader->failure.arena, &strings, arena_string(reader->failure.arena, text));
  }
  return strings;
}

static const char *read_lines(Reader *reader, const json_t *list, const char *key) {
  Strings lines = read_strings(reader, list, key);
  g_autoptr(GString) text = g_string_new(NULL);
  vec_each (line, &lines) g_string_append_printf(text, "%s\n", *line);
  return arena_string(reader->failure.arena, text->str);
}

// A bit for each word, by its place among `known`.
static unsigned read_flags(Reader *reader, const json_t *list, const char *key,
                           const char *const *known) {
  Strings words = read_strings(reader, list, key);
  unsigned flags = 0;
  vec_each (word, &words) {
    int index = 0;
    while (known[index] && strcmp(known[index], *word) != 0) index++;
    if (!known[index]) refuse(reader, "'%s' cannot be among the '%s'", *word, key);
    flags |= 1U << index;
  }
  return flags;
}

static ProveBuiltins read_builtins(Reader *reader, json_t *object, const char *key) {
  if (object && !json_is_object(object)) refuse(reader, "'%s' must map names to strings", key);
  Arena *arena = reader->failure.arena;
  ProveBuiltins builtins = {0};
  for (void *it = json_object_iter(object); it; it = json_object_iter_next(object, it)) {
    const char *theirs = json_string_value(json_object_iter_value(it));
    if (!theirs) refuse(reader, "'%s' must map names to strings", key);
    vec_push(
        arena, &builtins,
        (ProveBuiltin){arena_string(arena, json_object_iter_key(it)), arena_string(arena, theirs)});
  }
  return builtins;
}

static const char *read_pattern(Reader *reader, const char *pattern) {
  if (!pattern) return NULL;
  GRegex *regex = g_regex_new(pattern, 0, 0, NULL);
  if (!regex) refuse(reader, "'%s' is not a regular expression", pattern);
  g_regex_unref(regex);
  return arena_string(reader->failure.arena, pattern);
}

static ProveAttempt read_attempt(Reader *reader, json_t *object, const ProveDriver *driver,
                                 unsigned transformations) {
  ProveAttempt attempt = {.driver = driver};
  json_t *options = NULL, *own = NULL, *features = NULL, *epilogue = NULL;
  json_error_t error;
  if (json_unpack_ex(object, &error, JSON_STRICT, "{ss si sF s?o s?o s?o s?o}", "name",
                     &attempt.name, "round", &attempt.round, "seconds", &attempt.seconds, "options",
                     &options, "transformations", &own, "features", &features, "epilogue",
                     &epilogue))
    refuse(reader, "in an attempt: %s", error.text);
  if (attempt.round < 0 || attempt.round > PROVE_LAST_ROUND)
    refuse(reader, "a round must be from 0 to %d", PROVE_LAST_ROUND);
  if (attempt.seconds < 0.001 || attempt.seconds > MOST_SECONDS)
    refuse(reader, "an attempt must have from 0.001 to %d seconds", MOST_SECONDS);
  attempt.name = g_strdelimit(
      arena_format(reader->failure.arena, "%s:%s", reader->name, attempt.name), "\t\r\n", ' ');
  attempt.epilogue = epilogue ? read_lines(reader, epilogue, "epilogue") : driver->epilogue;
  attempt.options = read_strings(reader, options, "options");
  attempt.transformations =
      transformations | read_flags(reader, own, "transformations", prove_transformation_names);
  attempt.features = read_flags(reader, features, "features", prove_feature_names);
  return attempt;
}

static const ProveDriver *read_driver(Reader *reader) {
  if (setjmp(reader->failure.exit)) return NULL;
  int version = (int)json_integer_value(json_object_get(reader->root, "version"));
  if (!version) refuse(reader, "a driver needs a 'version', which is the integer %d", VERSION);
  if (version != VERSION)
    refuse(reader, "this driver has version %d, and only version %d is known", version, VERSION);
  json_t *command = NULL, *prelude = NULL, *epilogue = NULL, *transformations = NULL, *types = NULL,
         *symbols = NULL, *removed = NULL, *attempts = NULL;
  const char *printer = NULL, *proved = NULL, *failed = NULL, *countered = NULL;
  json_error_t error;
  if (json_unpack_ex(reader->root, &error, JSON_STRICT,
                     "{si ss so s?o s?o s?o s?o s?o s?o ss s?s s?s so}", "version", &version,
                     "printer", &printer, "command", &command, "prelude", &prelude, "epilogue",
                     &epilogue, "transformations", &transformations, "types", &types, "symbols",
                     &symbols, "removed-axioms", &removed, "proved", &proved, "failed", &failed,
                     "countered", &countered, "attempts", &attempts))
    refuse(reader, "%s", error.text);
  ProveDriver *driver = arena_one(reader->failure.arena, ProveDriver);
  driver->syntax = prove_syntax_named(printer);
  if (!driver->syntax) refuse(reader, "the printer must be smtlib, tptp or coq, not '%s'", printer);
  driver->command = read_strings(reader, command, "command");
  driver->prelude = read_lines(reader, prelude, "prelude");
  driver->epilogue = read_lines(reader, epilogue, "epilogue");
  driver->proved = read_pattern(reader, proved);
  driver->failed = read_pattern(reader, failed);
  driver->countered = read_pattern(reader, countered);
  driver->types = read_builtins(reader, types, "types");
  driver->symbols = read_builtins(reader, symbols, "symbols");
  driver->removed_axioms = read_strings(reader, removed, "removed-axioms");
  unsigned flags =
      driver->syntax->transformations |
      read_flags(reader, transformations, "transformations", prove_transformation_names);
  if (!json_array_size(attempts)) refuse(reader, "'attempts' must be a list of at least one");
  for (size_t i = 0; i < json_array_size(attempts); i++)
    vec_push(reader->failure.arena, &driver->attempts,
             read_attempt(reader, json_array_get(attempts, i), driver, flags));
  return driver;
}

static FileText driver_text(Arena *arena, const char *name) {
  const char *file = arena_format(arena, "%s.json", name);
  for (const char *const *entry = library_drivers; *entry; entry += 2)
    if (strcmp(*entry, file) == 0) return (FileText){entry[1], strlen(entry[1]), NULL};
  FileText read = file_read(arena, name, LARGEST_FILE_MEGABYTES);
  if (read.error)
    read.error = arena_format(arena, "no built-in driver has this name, and %s", read.error);
  else if (g_str_has_prefix(read.text, "\xef\xbb\xbf")) read.text += 3, read.length -= 3;
  return read;
}

const ProveDriver *prove_driver_load(Arena *arena, const char *name, Diagnostics *errors) {
  FileText read = driver_text(arena, name);
  json_error_t error = {0};
  json_t *root =
      read.error ? NULL : json_loadb(read.text, read.length, JSON_REJECT_DUPLICATES, &error);
  if (!root) {
    vec_push(arena, errors,
             (Diagnostic){{name, MAX(error.line, 0), error.line > 0 ? MAX(error.column, 1) : 0},
                          read.error ? read.error : arena_string(arena, error.text)});
    return NULL;
  }
  g_autofree char *base = g_path_get_basename(name);
  base[strcspn(base, ".")] = 0;
  Reader reader = {{.arena = arena}, {.file = name}, base, root};
  const ProveDriver *driver = read_driver(&reader);
  if (!driver) vec_push(arena, errors, reader.failure.error);
  json_decref(root);
  return driver;
}

const char *prove_builtin(ProveBuiltins builtins, const char *ours) {
  vec_each (builtin, &builtins)
    if (ours && strcmp(builtin->ours, ours) == 0) return builtin->theirs;
  return NULL;
}
