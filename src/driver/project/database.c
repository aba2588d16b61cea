#include "driver/project/database.h"

#include "driver/project/json_file.h"
#include "driver/project/paths.h"
#include "report/record.h"

#include <glib.h>

enum { MOST_MEGABYTES = 1024 };

// Returns what is wrong with the entry, or NULL.
static const char *read_words(Arena *arena, const json_t *entry, Strings *words) {
  if (!record_text(entry, "directory")) return "has no \"directory\"";
  if (!record_text(entry, "file")) return "has no \"file\"";
  size_t index;
  const json_t *word;
  json_array_foreach (json_object_get(entry, "arguments"), index, word) {
    if (!json_is_string(word)) return "has an argument that is not a string";
    vec_push(arena, words, arena_string(arena, json_string_value(word)));
  }
  const char *command = record_text(entry, "command");
  if (!words->count && command && !command_split(arena, command, words))
    return "has a quote that is not closed";
  return words->count ? NULL : "has neither \"command\" nor \"arguments\"";
}

static int compare_compilations(const void *a, const void *b) {
  return strcmp(((const Compilation *)a)->real_file, ((const Compilation *)b)->real_file);
}

static Compilations read_entries(Arena *arena, const char *path, const json_t *entries,
                                 Diagnostics *errors) {
  Compilations compilations = {0};
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree char *home = g_path_get_dirname(path_absolute(arena, NULL, path));
  size_t index;
  const json_t *entry;
  json_array_foreach (entries, index, entry) {
    Strings words = {0};
    const char *flaw = read_words(arena, entry, &words);
    if (flaw) {
      vec_push(arena, errors,
               (Diagnostic){{.file = path}, arena_format(arena, "entry %zu %s", index + 1, flaw)});
      break;
    }
    const char *folder = path_absolute(arena, home, record_text(entry, "directory"));
    Compilation compilation = {.file = path_absolute(arena, folder, record_text(entry, "file"))};
    compilation.output = compilation.real_file = path_real(arena, compilation.file);
    if (g_hash_table_contains(seen, compilation.real_file) ||
        !compilation_read_command(arena, folder, &words, &compilation))
      continue;
    g_hash_table_add(seen, (void *)compilation.real_file);
    vec_push(arena, &compilations, compilation);
  }
  if (compilations.count)
    qsort(compilations.items, (size_t)compilations.count, sizeof(Compilation),
          compare_compilations);
  return compilations;
}

Compilations database_read(Arena *arena, const char *path, Diagnostics *errors) {
  Compilations compilations = {0};
  json_t *entries = json_file_read(arena, path, MOST_MEGABYTES, errors);
  if (json_is_array(entries)) compilations = read_entries(arena, path, entries, errors);
  else if (entries)
    vec_push(arena, errors, (Diagnostic){{.file = path}, "expected an array of commands"});
  json_decref(entries);
  return compilations;
}
