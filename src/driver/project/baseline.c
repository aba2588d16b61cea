// The file has "files", whose members have the arrays "proved", "unknown" and "refuted". These hold
// names of functions; in "refuted" each is followed by the property and the line of source.
#include "driver/project/baseline.h"

#include "driver/project/json_file.h"
#include "driver/project/paths.h"
#include "report/record.h"

#include <glib.h>

enum { VERSION = 1, MOST_MEGABYTES = 256 };

static const char version_key[] = "surefoot_baseline";

static json_t *list_properties(Properties properties) {
  json_t *names = json_array();
  for (Property property = 0; property < PROPERTY_COUNT; property++)
    if (properties_have(properties, property))
      json_array_append_new(names, json_string(property_name(property)));
  return names;
}

static bool is_well_formed(json_t *files) {
  const char *file, *verdict;
  size_t index;
  json_t *lists, *list, *entry;
  bool is_good = json_is_object(files);
  json_object_foreach(files, file, lists) {
    is_good &= json_is_object(lists);
    json_object_foreach(lists, verdict, list) {
      is_good &= json_is_array(list);
      json_array_foreach (list, index, entry) is_good &= json_is_string(entry);
    }
  }
  return is_good;
}

static const char *find_flaw(const Baseline *baseline, bool is_new) {
  const json_t *version = json_object_get(baseline->document, version_key);
  if (!json_is_integer(version))
    return "this is not a baseline; --write-baseline makes one in a new file";
  if (json_integer_value(version) != VERSION)
    return arena_format(baseline->arena,
                        "this baseline has version %lld, and this Surefoot knows only %d",
                        json_integer_value(version), VERSION);
  if (is_new) return NULL;
  if (!is_well_formed(json_object_get(baseline->document, "files")))
    return "this baseline is damaged";
  json_t *properties = list_properties(baseline->properties);
  bool agrees = json_equal(properties, json_object_get(baseline->document, "properties"));
  json_decref(properties);
  return agrees ? NULL : "this baseline is of other properties than this run checks";
}

void baseline_read(Baseline *baseline, bool is_new, Diagnostics *errors) {
  if (is_new && !g_file_test(baseline->path, G_FILE_TEST_EXISTS)) return;
  baseline->document = json_file_read(baseline->arena, baseline->path, MOST_MEGABYTES, errors);
  const char *flaw = baseline->document ? find_flaw(baseline, is_new) : NULL;
  if (flaw) vec_push(baseline->arena, errors, (Diagnostic){{.file = baseline->path}, flaw});
}

// Files are named from the baseline's folder, so that it holds in any checkout.
typedef struct {
  Arena *arena;
  const char *here, *home;
} Naming;

static Naming naming_of(const Baseline *baseline) {
  g_autofree char *folder = g_path_get_dirname(baseline->path);
  return (Naming){baseline->arena, path_real(baseline->arena, "."),
                  path_real(baseline->arena, folder)};
}

static const char *file_of(const Naming *naming, const json_t *function) {
  return path_relative(naming->arena, naming->home,
                       path_absolute(naming->arena, naming->here, record_text(function, "file")));
}

// Without spaces, which a formatter may change.
static const char *entry_of_finding(Arena *arena, const json_t *finding) {
  const char *line = record_text(json_object_get(finding, "excerpt"), "text");
  g_autoptr(GString) source = g_string_new(line ? line : "");
  g_string_replace(source, " ", "", 0);
  return arena_format(arena, "%s %s %s", record_text(finding, "function"),
                      record_text(finding, "property"), source->str);
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void)) {
  if (!json_object_get(object, key)) json_object_set_new_nocheck(object, key, make());
  return json_object_get(object, key);
}

void baseline_write(const Baseline *baseline, const json_t *records, Diagnostics *errors) {
  Naming naming = naming_of(baseline);
  json_t *files = json_object();
  size_t index, other;
  const json_t *record, *finding;
  json_array_foreach (records, index, record) {
    const json_t *function = json_object_get(record, "function");
    g_autofree char *file = g_utf8_make_valid(file_of(&naming, function), -1);
    json_t *list =
        member(member(files, file, json_object), record_text(function, "verdict"), json_array);
    if (record_verdict(function) != VERDICT_REFUTED)
      json_array_append(list, json_object_get(function, "name"));
    json_array_foreach (json_object_get(record, "findings"), other, finding)
      json_array_append_new(list, json_string(entry_of_finding(baseline->arena, finding)));
  }
  json_t *document = json_pack("{si so so}", version_key, VERSION, "properties",
                               list_properties(baseline->properties), "files", files);
  g_autofree char *json = json_dumps(document, JSON_INDENT(1)),
                  *text = g_strconcat(json, "\n", NULL);
  json_decref(document);
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents(baseline->path, text, -1, &error))
    vec_push(baseline->arena, errors,
             (Diagnostic){
                 {.file = baseline->path},
                 arena_format(baseline->arena, "cannot write the baseline: %s", error->message)});
}

// Sets of lines of text. The file is "" for a function that has left its file, and may be in
// another.
typedef struct {
  Arena *arena;
  GHashTable *present, *former; // file and name: now, and in the baseline
  GHashTable *entries;          // file, verdict and entry
} Comparison;

static char *join(const Comparison *comparison, const char *file, const char *verdict,
                  const char *entry) {
  return arena_format(comparison->arena, "%s\n%s\n%s", file, verdict, entry);
}

static void index_baseline(const Comparison *comparison, json_t *files) {
  const char *file, *verdict;
  size_t index;
  json_t *lists, *list, *item;
  json_object_foreach(files, file, lists) json_object_foreach(lists, verdict, list)
      json_array_foreach (list, index, item) {
    const char *entry = json_string_value(item);
    g_autofree char *name = g_strndup(entry, strcspn(entry, " "));
    char *function = join(comparison, file, "", name);
    g_hash_table_add(comparison->former, function);
    bool has_stayed = g_hash_table_contains(comparison->present, function);
    g_hash_table_add(comparison->entries, join(comparison, has_stayed ? file : "", verdict, entry));
  }
}

static bool had(const Comparison *comparison, const char *file, Verdict verdict,
                const char *entry) {
  return g_hash_table_contains(comparison->entries,
                               join(comparison, file, verdict_name(verdict), entry));
}

json_t *baseline_compare(const Baseline *baseline, const json_t *records) {
  Naming naming = naming_of(baseline);
  g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) former = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) entries = g_hash_table_new(g_str_hash, g_str_equal);
  Comparison comparison = {baseline->arena, present, former, entries};
  size_t index, other;
  json_t *record, *finding, *findings = json_array(), *lost = json_array();
  json_array_foreach (records, index, record) {
    const json_t *function = json_object_get(record, "function");
    g_hash_table_add(
        present, join(&comparison, file_of(&naming, function), "", record_text(function, "name")));
  }
  index_baseline(&comparison, json_object_get(baseline->document, "files"));
  int known = 0;
  json_array_foreach (records, index, record) {
    json_t *function = json_object_get(record, "function");
    const char *file = file_of(&naming, function), *name = record_text(function, "name");
    if (!g_hash_table_contains(former, join(&comparison, file, "", name))) file = "";
    if (record_verdict(function) == VERDICT_UNKNOWN &&
        had(&comparison, file, VERDICT_PROVED, name) &&
        !had(&comparison, file, VERDICT_UNKNOWN, name))
      json_array_append(lost, function);
    json_array_foreach (json_object_get(record, "findings"), other, finding) {
      if (had(&comparison, file, VERDICT_REFUTED, entry_of_finding(baseline->arena, finding)))
        known++;
      else json_array_append(findings, finding);
    }
  }
  return json_pack("{so so si}", "new_findings", findings, "lost_proofs", lost, "known_findings",
                   known);
}
