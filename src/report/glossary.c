#include "report/glossary.h"

#include "shape/naming.h"

#include <glib.h>

static gboolean append_renamed(const GMatchInfo *match, GString *text, gpointer renaming) {
  g_autofree char *name = g_match_info_fetch(match, 0);
  const char *other = g_hash_table_lookup(renaming, name);
  g_string_append(text, other ? other : name);
  return false;
}

static char *renamed(const char *text, GHashTable *renaming) {
  if (!g_hash_table_size(renaming)) return g_strdup(text);
  static GRegex *uses;
  if (!uses) uses = g_regex_new("\\b\\w+(?=\\()|(?<=each\\()\\w+", 0, 0, NULL);
  return g_regex_replace_eval(uses, text, -1, 0, 0, append_renamed, renaming, NULL);
}

static void rename_member(json_t *object, const char *key, GHashTable *renaming) {
  json_t *member = json_object_get(object, key);
  g_autofree char *text =
      json_is_string(member) ? renamed(json_string_value(member), renaming) : NULL;
  if (text) json_string_set(member, text);
}

static char *name_of(const char *definition) {
  return g_strndup(definition, strcspn(definition, "("));
}

static void advance(GHashTable *renaming, const char *name, const char *current) {
  size_t stem = strlen(current);
  while (g_ascii_isdigit(current[stem - 1])) stem--;
  char *next = g_strdup_printf("%.*s%" G_GUINT64_FORMAT, (int)stem, current,
                               MAX(g_ascii_strtoull(current + stem, NULL, 10), 1) + 1);

  g_hash_table_insert(renaming, g_strdup(name), next);
}

// Gives the next number to a predicate whose name is taken. False if none is.
static bool resolve_clash(const json_t *glossary, const json_t *definitions, GHashTable *renaming) {
  g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  // A definition comes before those that it uses.
  for (size_t i = json_array_size(definitions); i-- > 0;) {
    const char *original = json_string_value(json_array_get(definitions, i));
    g_autofree char *text = renamed(original, renaming), *name = name_of(original),
                    *current = name_of(text);
    const char *known = json_string_value(json_object_get(glossary, current)),
               *owner = g_hash_table_lookup(owners, current);
    if ((known && strcmp(known, text) != 0) || (owner && strcmp(owner, name) != 0)) {
      advance(renaming, name, current);
      return true;
    }
    g_hash_table_insert(owners, g_steal_pointer(&current), g_steal_pointer(&name));
  }
  return false;
}

json_t *glossary_reconcile(json_t *glossary, const json_t *function) {
  const json_t *definitions = json_object_get(function, "predicates");
  g_autoptr(GHashTable) renaming = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  while (resolve_clash(glossary, definitions, renaming)) continue;
  g_autoptr(GList) names = g_hash_table_get_keys(renaming);
  for (const GList *name = names; name; name = name->next) {
    char *segments = name_of_segments(name->data);
    if (segments)
      g_hash_table_insert(renaming, segments,
                          name_of_segments(g_hash_table_lookup(renaming, name->data)));
  }
  json_t *copy = json_deep_copy(function), *news = json_array(), *each;
  size_t index;
  json_array_foreach (definitions, index, each) {
    g_autofree char *text = renamed(json_string_value(each), renaming), *name = name_of(text);
    if (!g_strcmp0(json_string_value(json_object_get(glossary, name)), text)) continue;
    json_object_set_new(glossary, name, json_string(text));
    json_array_append_new(news, json_string(text));
  }
  json_object_set_new(copy, "predicates", news);
  rename_member(copy, "requires", renaming);
  rename_member(copy, "ensures", renaming);
  rename_member(copy, "recursion", renaming);
  json_array_foreach (json_object_get(copy, "loops"), index, each) {
    rename_member(each, "reason", renaming);
    rename_member(each, "invariant", renaming);
  }
  return copy;
}
