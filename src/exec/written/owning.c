// The owning form of a contract. A function that only borrows the nodes of a list does as well with
// nodes from malloc, and its caller needs them back as such, in order to free them.
#include "exec/written/reader.h"
#include "heap/predicate.h"

static bool borrows(const Predicate *predicate) {
  vec_each (member, &predicate->family)
    vec_each (rule, &(*member)->rules)
      vec_each (chunk, &rule->chunks)
        if (chunk->storage == STORAGE_BORROWED) return true;
  return false;
}

static bool own_instances(Written *written, Heap *heap);

static const Predicate *owning_form(Written *written, const Predicate *predicate) {
  if (!predicate || !borrows(predicate)) return predicate;
  if (predicate->element)
    return predicate_array(owning_form(written, predicate->element), predicate->stride);
  for (int i = 0; i < written->borrowing.count; i++)
    if (written->borrowing.items[i] == predicate) return written->owning.items[i];
  Predicate *owning = arena_one(written->arena, Predicate);
  *owning = (Predicate){predicate->name, .arity = predicate->arity};
  vec_push(written->arena, &written->borrowing, predicate);
  vec_push(written->arena, &written->owning, owning);
  if (predicate->array) predicate_add_array(written->arena, owning, predicate->array->slot);
  vec_each (rule, &predicate->rules) {
    Heap copy = heap_copy(written->arena, rule);
    vec_each (chunk, &copy.chunks) chunk->storage = STORAGE_HEAP;
    own_instances(written, &copy);
    vec_push(written->arena, &owning->rules, copy);
  }
  return owning;
}

static bool own_instances(Written *written, Heap *heap) {
  bool has_changed = false;
  vec_each (instance, &heap->instances) {
    has_changed |= borrows(instance->head.predicate);
    instance->head.predicate = owning_form(written, instance->head.predicate);
    instance->hole.predicate = owning_form(written, instance->hole.predicate);
  }
  return has_changed;
}

static bool is_node(const Written *written, const Chunk *chunk) {
  vec_each (predicate, &written->borrowing)
    vec_each (rule, &(*predicate)->rules)
      if (rule->chunks.count && rule->chunks.items[0].layout == chunk->layout &&
          rule->chunks.items[0].size == chunk->size)
        return true;
  return false;
}

bool heap_own_nodes(Written *written, Heap *heap) {
  bool has_changed = own_instances(written, heap);
  vec_each (owning, &written->owning) predicate_finish(written->arena, *owning);
  vec_each (chunk, &heap->chunks)
    if (chunk->storage == STORAGE_BORROWED && !term_is_rigid(term_root(chunk->address)) &&
        is_node(written, chunk))
      chunk->storage = STORAGE_HEAP;
  return has_changed;
}
