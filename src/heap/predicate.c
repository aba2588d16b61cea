#include "heap/predicate.h"

#include "heap/elements.h"
#include "heap/reach.h"

#include <assert.h>

static void add_to_family(Arena *arena, Predicate *predicate, const Predicate *member) {
  if (!member) return;
  vec_each (known, &predicate->family)
    if (*known == member) return;
  vec_push(arena, &predicate->family, member);
}

static void find_family(Arena *arena, Predicate *predicate) {
  memset(&predicate->family, 0, sizeof predicate->family);
  predicate->is_recursive = predicate->owns_heap = predicate->has_arrays = false;
  add_to_family(arena, predicate, predicate);
  for (int i = 0; i < predicate->family.count; i++) {
    const Predicate *member = predicate->family.items[i];
    vec_each (rule, &member->rules) {
      vec_each (chunk, &rule->chunks) predicate->owns_heap |= chunk->storage == STORAGE_HEAP;
      vec_each (instance, &rule->instances) {
        const Predicate *called = instance->head.predicate;
        predicate->has_arrays |= instance_is_array(instance);
        if (called->element) called = called->element;
        predicate->is_recursive |= called == predicate;
        add_to_family(arena, predicate, called);
        add_to_family(arena, predicate, instance->hole.predicate);
      }
    }
  }
}

static bool has_own_size(const Heap *rule, const Instance *instance) {
  return term_is_variable(instance->size) && !term_root(instance->size) &&
         heap_count_uses(rule, instance->size) == 1;
}

static bool rule_is_well_formed(Arena *arena, const Predicate *predicate, const Heap *rule) {
  if (rule->slots.count != predicate->arity) return false;
  vec_each (slot, &rule->slots)
    if (!slot->term) return false;
  if (heap_is_empty(rule)) return true;
  if (!elements_have_chunks(rule)) return false;
  Term root = term_root(rule->slots.items[0].term);
  if (!root || !heap_chunk_at(rule, root)) return false;
  Reached reached = heap_reach(arena, rule, &(Terms){&root, 1, 1});
  for (int i = 0; i < rule->chunks.count; i++) {
    Storage storage = rule->chunks.items[i].storage;
    if (!reached.chunks[i] || (storage != STORAGE_HEAP && storage != STORAGE_BORROWED))
      return false;
  }
  for (int i = 0; i < rule->instances.count; i++) {
    const Instance *instance = &rule->instances.items[i];
    if (!reached.instances[i] || !has_own_size(rule, instance)) return false;
    // A hole further down is found through this root, so it must be reached from the front.
    if (instance_is_array(instance) &&
        (instance->hole.predicate || instance->head.predicate->element->arity != 1))
      return false;
    if (instance->hole.predicate) continue;
    Heap alone = {.chunks = rule->chunks};
    vec_unshare(arena, &alone.chunks);
    vec_push(arena, &alone.chunks, (Chunk){.address = instance->head.arguments[0]});
    if (!heap_reach(arena, &alone, &(Terms){&root, 1, 1}).chunks[rule->chunks.count]) return false;
  }
  return true;
}

static bool stores_pointer(const Chunk *chunk, Term pointer) {
  vec_each (cell, &chunk->cells)
    if (cell->value.term == pointer && !cell->value.undefined) return true;
  return false;
}

// Whether the pointer is to a chunk of the rule from which its root can be reached.
static bool leads_back(Arena *arena, const Heap *rule, Term pointer) {
  const Chunk *root = heap_chunk_at(rule, term_root(rule->slots.items[0].term));
  Heap nodes = {.chunks = rule->chunks};
  return heap_reach(arena, &nodes, &(Terms){&pointer, 1, 1}).chunks[root - rule->chunks.items];
}

// Each node stores the argument, and is that argument of every call of the predicate below it.
static bool is_back_link(Arena *arena, const Predicate *predicate, int argument) {
  vec_each (member, &predicate->family)
    vec_each (rule, &(*member)->rules) {
      if (heap_is_empty(rule)) continue;
      Term root = term_root(rule->slots.items[0].term);
      if (*member == predicate &&
          !stores_pointer(heap_chunk_at(rule, root), rule->slots.items[argument].term))
        return false;
      vec_each (instance, &rule->instances)
        if (instance->head.predicate == predicate &&
            (*member != predicate || !leads_back(arena, rule, instance->head.arguments[argument])))
          return false;
    }
  return predicate->is_recursive;
}

static const Predicate *new_array(Arena *arena, const Predicate *element, Scalar slot,
                                  int64_t stride) {
  assert(stride >= scalar_bytes(slot, 0));
  Predicate *array = arena_one(arena, Predicate);
  *array = (Predicate){"each",
                       .arity = 2,
                       .element = element,
                       .slot = slot,
                       .stride = stride,
                       .arena = arena,
                       .family = element->family,
                       .can_be_empty = true,
                       .owns_heap = element->owns_heap};
  return array;
}

void predicate_add_array(Arena *arena, Predicate *element, Scalar slot) {
  if (!element->array) element->array = new_array(arena, element, slot, scalar_bytes(slot, 0));
}

const Predicate *predicate_array(const Predicate *element, int64_t stride) {
  Predicate *array = (Predicate *)element->array;
  for (; array && array->stride != stride; array = (Predicate *)array->array)
    if (!array->array) array->array = new_array(array->arena, element, array->slot, stride);
  return array;
}

static void finish_arrays(const Predicate *element) {
  for (Predicate *array = (Predicate *)element->array; array; array = (Predicate *)array->array) {
    array->family = element->family;
    array->owns_heap = element->owns_heap;
  }
}

bool predicate_finish(Arena *arena, const Predicate *predicate) {
  if (predicate->element)
    return predicate->element->arity == 1 && predicate_finish(arena, predicate->element);
  find_family(arena, (Predicate *)predicate);
  vec_each (entry, &predicate->family) {
    Predicate *member = (Predicate *)*entry;
    if (member->element || member->arity < 1 || member->arity > MAX_ARITY) return false;
    if (member != predicate) find_family(arena, member);
    finish_arrays(member);
    member->back = 0;
    member->can_be_empty = false;
    vec_each (rule, &member->rules) member->can_be_empty |= heap_is_empty(rule);
  }
  vec_each (member, &predicate->family)
    vec_each (rule, &(*member)->rules)
      if (!rule_is_well_formed(arena, *member, rule)) return false;
  vec_each (member, &predicate->family)
    for (int argument = (*member)->arity - 1; argument > 0; argument--)
      if (is_back_link(arena, *member, argument)) ((Predicate *)*member)->back = argument;
  return true;
}
