#include "shape/reuse.h"

#include "heap/predicate.h"
#include "logic/term_print.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  Terms lettered;
} Letters;

static const char *letter(void *context, Term variable) {
  Letters *letters = context;
  terms_add(letters->arena, &letters->lettered, variable);
  int index = 0;
  while (letters->lettered.items[index] != variable) index++;
  return arena_format(letters->arena, "v%d", index);
}

static const char *text_of(Letters *letters, Term term) {
  return term_text(letters->arena, term, letter, letters);
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *sorted_text(Arena *arena, Strings parts) {
  if (parts.count) qsort(parts.items, (size_t)parts.count, sizeof(char *), compare_strings);
  vec_push(arena, &parts, NULL);
  g_autofree char *text = g_strjoinv(";", (char **)parts.items);
  return arena_format(arena, "(%s)", text);
}

static int compare_cells(const void *a, const void *b) {
  return num_compare(term_constant(((const Cell *)a)->offset),
                     term_constant(((const Cell *)b)->offset));
}

static bool is_data(const Heap *rule, const Cell *cell) {
  return !cell->value.term ||
         (term_is_variable(cell->value.term) && heap_count_uses(rule, cell->value.term) == 1);
}

static const char *skeleton(Arena *arena, const Predicate *predicate, Predicates path);

static const char *call_skeleton(Letters *letters, const Call *call, Predicates path) {
  const char *text = "";
  for (int i = 0; call->predicate && i < call->predicate->arity; i++)
    text = arena_format(letters->arena, "%s%s,", text, text_of(letters, call->arguments[i]));
  return call->predicate ? arena_format(letters->arena, "%s%s", text,
                                        skeleton(letters->arena, call->predicate, path))
                         : text;
}

static const char *rule_skeleton(Arena *arena, const Heap *rule, Predicates path) {
  Letters letters = {arena, {0}};
  Strings parts = {0};
  for (int i = 0; i < rule->slots.count; i++)
    vec_push(arena, &parts,
             arena_format(arena, "%d=%s", i, text_of(&letters, rule->slots.items[i].term)));
  vec_each (chunk, &rule->chunks) {
    const char *address = text_of(&letters, chunk->address);
    vec_push(arena, &parts,
             arena_format(arena, "%s:%s[%s]", address, chunk->layout ? chunk->layout->name : "",
                          text_of(&letters, chunk->size)));
    Chunk ordered = chunk_copy(arena, chunk);
    if (ordered.cells.count)
      qsort(ordered.cells.items, (size_t)ordered.cells.count, sizeof(Cell), compare_cells);
    vec_each (cell, &ordered.cells) {
      if (is_data(rule, cell)) continue;
      const char *offset = text_of(&letters, cell->offset);
      vec_push(
          arena, &parts,
          arena_format(arena, "%s.%s=%s", address, offset, text_of(&letters, cell->value.term)));
    }
  }
  vec_each (instance, &rule->instances) {
    const char *head = call_skeleton(&letters, &instance->head, path);
    vec_push(arena, &parts,
             arena_format(arena, "%s/%s", head, call_skeleton(&letters, &instance->hole, path)));
  }
  vec_each (fact, &rule->facts)
    if (!term_root(*fact) || !heap_chunk_at(rule, term_root(*fact)))
      vec_push(arena, &parts, text_of(&letters, *fact));
  return sorted_text(arena, parts);
}

// A text that leaves out names, the order of rules, ownership, and the members that are only data.
static const char *skeleton(Arena *arena, const Predicate *predicate, Predicates path) {
  for (int i = 0; i < path.count; i++)
    if (path.items[i] == predicate) return arena_format(arena, "@%d", path.count - i);
  if (predicate->element)
    return arena_format(arena, "%" G_GINT64_FORMAT "*%s", predicate->stride,
                        skeleton(arena, predicate->element, path));
  vec_unshare(arena, &path);
  vec_push(arena, &path, predicate);
  Strings rules = {0};
  vec_each (rule, &predicate->rules) vec_push(arena, &rules, rule_skeleton(arena, rule, path));
  return sorted_text(arena, rules);
}

static bool have_same_links(Arena *arena, const Predicate *a, const Predicate *b) {
  enum { LARGEST_FAMILY = 6 };
  return a->arity == b->arity && a->rules.count == b->rules.count &&
         a->family.count == b->family.count && a->family.count <= LARGEST_FAMILY &&
         strcmp(skeleton(arena, a, (Predicates){0}), skeleton(arena, b, (Predicates){0})) == 0;
}

static bool has_member(const Chunk *chunk, const Cell *wanted) {
  vec_each (cell, &chunk->cells)
    if (cell->offset == wanted->offset && cell->shift == wanted->shift &&
        cell->value.undefined <= wanted->value.undefined)
      return true;
  return chunk->filled == chunk->size;
}

static bool gives_chunk(const Predicate *predicate, const Chunk *wanted) {
  vec_each (member, &predicate->family)
    vec_each (rule, &(*member)->rules)
      vec_each (chunk, &rule->chunks) {
        bool gives = chunk->layout == wanted->layout &&
                     (chunk->storage == STORAGE_HEAP || wanted->storage != STORAGE_HEAP) &&
                     (chunk->filled != TERM_ZERO || wanted->filled == TERM_ZERO);
        vec_each (cell, &wanted->cells)
          gives &= !term_is_constant(cell->offset) || has_member(chunk, cell);
        if (gives) return true;
      }
  return false;
}

static bool gives_all(const Predicate *known, const Predicate *wanted) {
  vec_each (member, &wanted->family)
    vec_each (rule, &(*member)->rules)
      vec_each (chunk, &rule->chunks)
        if (!gives_chunk(known, chunk)) return false;
  return true;
}

static void replace_in_call(Call *call, const Predicate *old, const Predicate *new) {
  if (call->predicate == old) call->predicate = new;
  else if (call->predicate && call->predicate->element == old && new->array)
    call->predicate = predicate_array(new, call->predicate->stride);
}

static void replace_in_heap(Heap *heap, const Predicate *old, const Predicate *new) {
  vec_each (instance, &heap->instances) {
    replace_in_call(&instance->head, old, new);
    replace_in_call(&instance->hole, old, new);
  }
}

// As those of two members that each point to a string are.
static bool are_alike_leaves(Arena *arena, const Predicate *a, const Predicate *b) {
  return a->family.count == 1 && !a->is_recursive && !a->array == !b->array &&
         have_same_links(arena, a, b) && gives_all(a, b) && gives_all(b, a);
}

void predicates_reuse(Arena *arena, const Predicates *known, Predicates *predicates, Heap *heap) {
  Predicates result = *known, replacements = {0};
  vec_unshare(arena, &result);
  vec_each (own, predicates) {
    const Predicate *replacement = NULL;
    vec_each (other, known)
      if (!replacement &&
          (*other == *own || (have_same_links(arena, *other, *own) && gives_all(*other, *own))))
        replacement = *other;
    for (int j = known->count; j < result.count && !replacement; j++)
      if (are_alike_leaves(arena, result.items[j], *own)) replacement = result.items[j];
    vec_push(arena, &replacements, replacement);
    if (!replacement) vec_push(arena, &result, *own);
  }
  for (int i = 0; i < predicates->count; i++) {
    if (!replacements.items[i]) continue;
    replace_in_heap(heap, predicates->items[i], replacements.items[i]);
    for (int j = known->count; j < result.count; j++)
      vec_each (rule, &result.items[j]->rules)
        replace_in_heap(rule, predicates->items[i], replacements.items[i]);
  }
  for (int j = known->count; j < result.count; j++) predicate_finish(arena, result.items[j]);
  *predicates = result;
}

// Adds the other's data members, and if `owns` its ownership.
static void enrich(Arena *arena, Predicate *united, const Predicate *other, bool owns) {
  vec_each (rule, &united->rules)
    vec_each (chunk, &rule->chunks)
      vec_each (other_rule, &other->rules)
        vec_each (peer, &other_rule->chunks) {
          if (peer->layout != chunk->layout || peer->size != chunk->size) continue;
          if (owns && peer->storage == STORAGE_HEAP) chunk->storage = STORAGE_HEAP;
          vec_each (cell, &peer->cells)
            if (is_data(other_rule, cell) && !cell->value.undefined &&
                term_is_constant(cell->offset) && !has_member(chunk, cell))
              vec_push(arena, &chunk->cells,
                       (Cell){cell->offset, {TERM_NONE, false}, cell->type, cell->shift});
        }
}

Predicates predicates_unite(Arena *arena, const Predicates *predicates) {
  Predicates united = {0}, images = {0}, originals = {0};
  vec_each (each, predicates) {
    int index = 0;
    while (index < united.count && !(originals.items[index]->owns_heap == (*each)->owns_heap &&
                                     have_same_links(arena, originals.items[index], *each)))
      index++;
    if (index == united.count) {
      Predicate *copy = arena_one(arena, Predicate);
      *copy = (Predicate){(*each)->name, (*each)->is_standard, (*each)->segment_name,
                          (*each)->arity, .rules = (*each)->rules};
      vec_unshare(arena, &copy->rules);
      vec_each (rule, &copy->rules) *rule = heap_copy(arena, rule);
      vec_push(arena, &united, copy);
      vec_push(arena, &originals, *each);
    }
    vec_push(arena, &images, united.items[index]);
  }
  for (int i = 0; i < united.count; i++) {
    Predicate *copy = (Predicate *)united.items[i];
    bool has_borrowing_twin = false;
    vec_each (each, predicates) {
      if (!have_same_links(arena, originals.items[i], *each)) continue;
      enrich(arena, copy, *each, originals.items[i]->owns_heap);
      has_borrowing_twin |= originals.items[i]->owns_heap && !(*each)->owns_heap;
    }
    if (has_borrowing_twin && copy->name) copy->name = arena_format(arena, "heap_%s", copy->name);
  }
  for (int i = 0; i < predicates->count; i++)
    vec_each (each, &united)
      vec_each (rule, &(*each)->rules) replace_in_heap(rule, predicates->items[i], images.items[i]);
  vec_each (each, &united) predicate_finish(arena, *each);
  Predicates ordered = {0};
  for (int owns = 0; owns < 2; owns++)
    vec_each (each, &united)
      if ((*each)->owns_heap == owns) vec_push(arena, &ordered, *each);
  return ordered;
}
