#include "shape/naming.h"

#include <glib.h>

extern const char library_predicates[];

enum { MOST_LINKS = 4 };

// A predicate written as in the library, under one order of its arguments and one of its links.
typedef struct {
  Arena *arena;
  const Predicate *predicate;
  int arguments[MAX_ARITY], links[MOST_LINKS];
  Terms offsets; // of the links
  Terms lettered;
  GString *text;
} Writer;

static int letter(Writer *w, Term pointer) {
  terms_add(w->arena, &w->lettered, term_root(pointer));
  int index = 0;
  while (w->lettered.items[index] != term_root(pointer)) index++;
  return index;
}

static void write_pointer(Writer *w, int position, Term pointer) {
  if (position) g_string_append(w->text, ", ");
  if (!pointer) g_string_append_c(w->text, '_');
  else if (!term_root(pointer)) g_string_append(w->text, "NULL");
  else g_string_append_c(w->text, (char)('a' + letter(w, pointer)));
}

static void write_call(Writer *w, const Call *call) {
  g_string_append(w->text, call->predicate == w->predicate ? "@(" : "?(");
  for (int i = 0; i < w->predicate->arity; i++)
    write_pointer(w, i, call->arguments[w->arguments[i]]);
  g_string_append_c(w->text, ')');
}

static Term link_at(const Chunk *chunk, Term offset) {
  vec_each (cell, &chunk->cells)
    if (cell->offset == offset && cell->type.kind == SCALAR_POINTER) return cell->value.term;
  return TERM_NONE;
}

static void write_rule(Writer *w, const Heap *rule) {
  Call head = {.predicate = w->predicate};
  for (int i = 0; i < rule->slots.count; i++) head.arguments[i] = rule->slots.items[i].term;
  w->lettered.count = 0;
  write_call(w, &head);
  g_string_append(w->text, heap_is_empty(rule) ? " = emp" : " =");
  vec_each (chunk, &rule->chunks) {
    g_string_append_printf(w->text, " %c -> [", 'a' + letter(w, chunk->address));
    for (int i = 0; i < w->offsets.count; i++)
      write_pointer(w, i, link_at(chunk, w->offsets.items[w->links[i]]));
    g_string_append_c(w->text, ']');
  }
  for (int index = 0; index < w->lettered.count; index++)
    vec_each (instance, &rule->instances) {
      if (instance_root(instance) != w->lettered.items[index]) continue;
      g_string_append(w->text, instance->hole.predicate ? " * segment " : " * ");
      write_call(w, &instance->head);
    }
  g_string_append_c(w->text, '\n');
}

static void write_predicate(Writer *w) {
  g_string_truncate(w->text, 0);
  for (int size = 0; size <= 1 + MOST_LINKS; size++)
    vec_each (rule, &w->predicate->rules)
      if (MIN(rule->chunks.count + rule->instances.count, 1 + MOST_LINKS) == size)
        write_rule(w, rule);
}

static bool next_permutation(int *items, int count) {
  int i = count - 2;
  while (i >= 0 && items[i] > items[i + 1]) i--;
  for (int low = i + 1, high = count - 1; low < high; low++, high--) {
    int held = items[low];
    items[low] = items[high];
    items[high] = held;
  }
  if (i < 0) return false;
  int j = i + 1;
  while (items[j] < items[i]) j++;
  int held = items[i];
  items[i] = items[j];
  items[j] = held;
  return true;
}

// The library's entries, by their rules with @ for their name.
static GHashTable *read_library(void) {
  GHashTable *entries =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
  g_auto(GStrv) paragraphs = g_strsplit(library_predicates, "\n\n", -1);
  for (char **paragraph = paragraphs; *paragraph; paragraph++) {
    const char *start = g_strchomp(*paragraph);
    while (start && *start == '#') start = strchr(start, '\n') ? strchr(start, '\n') + 1 : NULL;
    if (!start) continue;
    g_auto(GStrv) parts = g_strsplit(start, "\n", 2);
    char **names = g_strsplit(parts[0], " ", 2);
    GString *rules = g_string_append_c(g_string_new(parts[1]), '\n');
    g_string_replace(rules, names[0], "@", 0);
    g_hash_table_insert(entries, g_string_free(rules, false), names);
  }
  return entries;
}

bool name_from_library(Arena *arena, Predicate *predicate, int order[MAX_ARITY]) {
  g_autoptr(GString) text = g_string_new(NULL);
  Writer w = {arena, predicate, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 3}, .text = text};
  vec_each (rule, &predicate->rules)
    vec_each (chunk, &rule->chunks)
      vec_each (cell, &chunk->cells)
        if (link_at(chunk, cell->offset)) terms_add(arena, &w.offsets, cell->offset);
  if (w.offsets.count > MOST_LINKS || predicate->family.count > 1 || predicate->has_arrays)
    return false;
  g_autoptr(GHashTable) entries = read_library();
  do {
    do {
      write_predicate(&w);
      char **names = g_hash_table_lookup(entries, text->str);
      if (!names) continue;
      predicate->name = arena_string(arena, names[0]);
      predicate->is_standard = true;
      predicate->segment_name = names[1] ? arena_string(arena, names[1]) : NULL;
      memcpy(order, w.arguments, sizeof w.arguments);
      return true;
    } while (next_permutation(w.links, w.offsets.count));
  } while (next_permutation(w.arguments + 1, predicate->arity - 1));
  return false;
}

char *name_of_segments(const char *name) {
  g_autoptr(GHashTable) entries = read_library();
  g_autoptr(GList) all = g_hash_table_get_values(entries);
  for (const GList *entry = all; entry; entry = entry->next) {
    char **names = entry->data;
    const char *number = g_str_has_prefix(name, names[0]) ? name + strlen(names[0]) : NULL;
    if (names[1] && number && !number[strspn(number, "0123456789")])
      return g_strconcat(names[1], number, NULL);
  }
  return NULL;
}

static const char *descriptive_name(Arena *arena, const Predicate *predicate) {
  const Chunk *node = vec_last(&predicate->rules)->chunks.items;
  const char *spelling = node && node->layout && node->layout->name ? node->layout->name : "block";
  const char *word = strrchr(spelling, ' ') ? strrchr(spelling, ' ') + 1 : spelling;
  for (const char *c = word; *c; c++)
    if (!g_ascii_isalnum(*c) && *c != '_') word = "block";
  int links = 0;
  vec_each (instance, &vec_last(&predicate->rules)->instances)
    links += instance->head.predicate == predicate;
  if (!predicate->is_recursive)
    return arena_format(arena, "%s_%s", predicate->can_be_empty ? "optional" : "one", word);
  return arena_format(arena, "%s_%s", word, links == 1 ? "list" : "tree");
}

void name_predicates(Arena *arena, const Predicates *predicates) {
  for (int i = 0; i < predicates->count; i++) {
    Predicate *predicate = (Predicate *)predicates->items[i];
    if (!predicate->name && !name_from_library(arena, predicate, (int[MAX_ARITY]){0}))
      predicate->name = descriptive_name(arena, predicate);
    const char *name = predicate->name, *segment_name = predicate->segment_name;
    for (int j = 0, number = 2; j < i; j++) {
      if (strcmp(predicates->items[j]->name, predicate->name) != 0) continue;
      if (segment_name) predicate->segment_name = arena_format(arena, "%s%d", segment_name, number);
      predicate->name = arena_format(arena, "%s%d", name, number++);
    }
  }
}
