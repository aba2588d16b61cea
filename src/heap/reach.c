#include "heap/reach.h"

#include "arith/arith.h"

typedef struct {
  Arena *arena;
  TermMap seen;
  bool grew;
} Roots;

static void add_root(Roots *roots, Term pointer) {
  Term root = term_root(pointer);
  if (!root || term_map_get(&roots->seen, root)) return;
  term_map_set(roots->arena, &roots->seen, root, root);
  roots->grew = true;
}

static bool has_root(const Roots *roots, Term root) {
  return root && term_map_get(&roots->seen, root);
}

static bool reach_chunk(Roots *roots, const Chunk *chunk) {
  if (!has_root(roots, term_root(chunk->address))) return false;
  vec_each (cell, &chunk->cells)
    if (cell->value.term && !cell->value.undefined) add_root(roots, cell->value.term);
  return true;
}

// An empty segment has equal ends, so what lies beyond either end is reached in that case too.
static bool reach_instance(Roots *roots, const Heap *heap, const Instance *instance) {
  const Predicate *predicate = instance->head.predicate;
  bool from_root = has_root(roots, instance_root(instance));
  bool from_last =
      instance->hole.predicate == predicate && has_root(roots, instance_last(instance));
  if (!from_root && !from_last) return false;
  bool both_ways =
      (from_root && from_last) ||
      (predicate->back && arith_entails(&heap->facts, term_lt(TERM_ZERO, instance->size)));
  if (instance->hole.predicate && (from_root || both_ways))
    add_root(roots, instance->hole.arguments[0]);
  if (from_last || both_ways) add_root(roots, instance->head.arguments[predicate->back]);
  return true;
}

Reached heap_reach(Arena *arena, const Heap *heap, const Terms *pointers) {
  Reached reached = {arena_array(arena, bool, heap->chunks.count),
                     arena_array(arena, bool, heap->instances.count)};
  Roots roots = {.arena = arena};
  vec_each (pointer, pointers) add_root(&roots, *pointer);
  // Sweeping in both directions follows a list in few rounds, whichever way it was built.
  for (bool forward = true; roots.grew; forward = !forward) {
    roots.grew = false;
    for (int step = 0; step < heap->chunks.count; step++) {
      int i = forward ? step : heap->chunks.count - 1 - step;
      if (!reached.chunks[i]) reached.chunks[i] = reach_chunk(&roots, &heap->chunks.items[i]);
    }
    for (int i = 0; i < heap->instances.count; i++)
      reached.instances[i] = reach_instance(&roots, heap, &heap->instances.items[i]);
  }
  return reached;
}

Reached heap_reach_live(Arena *arena, const Heap *heap, const Terms *pointers) {
  Terms live = *pointers;
  vec_unshare(arena, &live);
  vec_each (chunk, &heap->chunks)
    if (chunk->storage != STORAGE_HEAP && chunk->storage != STORAGE_ENDED)
      vec_push(arena, &live, chunk->address);
  return heap_reach(arena, heap, &live);
}

bool heap_may_leak(Arena *arena, const Heap *heap, const Terms *pointers) {
  Reached reached = heap_reach_live(arena, heap, pointers);
  for (int i = 0; i < heap->chunks.count; i++)
    if (!reached.chunks[i] && heap->chunks.items[i].storage == STORAGE_HEAP) return true;
  for (int i = 0; i < heap->instances.count; i++)
    if (!reached.instances[i] && heap->instances.items[i].head.predicate->owns_heap) return true;
  return false;
}
