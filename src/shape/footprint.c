#include "shape/footprint.h"

#include "heap/reach.h"
#include "ir/flow.h"

Heap footprint_of_call(Arena *arena, const Machine *machine, const State *call) {
  const Heap *heap = &call->heap;
  Heap footprint = {.facts = heap->facts};
  Terms roots = {0};
  const bool *live = flow_live_registers(machine->program, call->callee, 0);
  for (int i = 0; i < call->callee->parameter_count; i++) {
    Value argument = heap->slots.items[heap->slots.count - call->callee->parameter_count + i];
    vec_push(arena, &footprint.slots, argument);
    if (live[i]) vec_push(arena, &roots, argument.term);
  }
  vec_each (global, &flow_reach(machine->program, call->callee)->globals)
    vec_push(arena, &roots, machine_global(machine, *global));
  Reached reached = heap_reach(arena, heap, &roots);
  for (int i = 0; i < heap->chunks.count; i++)
    if (reached.chunks[i]) vec_push(arena, &footprint.chunks, heap->chunks.items[i]);
  for (int i = 0; i < heap->instances.count; i++)
    if (reached.instances[i]) vec_push(arena, &footprint.instances, heap->instances.items[i]);
  return heap_copy(arena, &footprint);
}

static bool is_slot(const Heap *heap, Term term) {
  vec_each (slot, &heap->slots)
    if (slot->term == term) return true;
  return false;
}

static bool starts_instance(const Heap *heap, Term root) {
  vec_each (instance, &heap->instances)
    if (instance_root(instance) == root) return true;
  return false;
}

Heap footprint_with_ghosts(Arena *arena, const Heap *pre, bool names_pointers) {
  Heap named = heap_copy(arena, pre);
  Terms variables = heap_shape_variables(arena, pre);
  vec_each (variable, &variables) {
    const Chunk *chunk = heap_chunk_at(pre, *variable);
    bool is_wanted = !term_root(*variable) || (chunk && chunk->storage == STORAGE_STACK) ||
                     (names_pointers && !starts_instance(pre, *variable));
    if (is_wanted && !is_slot(&named, *variable))
      vec_push(arena, &named.slots, (Value){*variable, false});
  }
  return named;
}
