#include "shape/footprint.h"

#include "heap/reach.h"
#include "ir/flow.h"

static bool is_register(const Operand *operand, int index) {
  return operand->kind == OPERAND_REGISTER && operand->index == index;
}

// Whether the function does more with a parameter than compare it, store it and hand it to itself.
static bool may_follow(const Function *function, int parameter) {
  vec_each (instruction, &function->code) {
    Opcode opcode = instruction->opcode;
    if (opcode == IR_BRANCH || opcode == IR_COMPARE) continue;
    if (is_register(&instruction->a, parameter) ||
        (opcode != IR_STORE && is_register(&instruction->b, parameter)))
      return true;
    bool calls_itself =
        instruction->a.kind == OPERAND_FUNCTION && instruction->a.index == function->index;
    for (int i = 0; i < instruction->arguments.count; i++)
      if (is_register(&instruction->arguments.items[i], parameter) &&
          (!calls_itself || i != parameter))
        return true;
  }
  return false;
}

static Heap without_atoms_at(Arena *arena, const Heap *heap, const Terms *roots) {
  Heap rest = {.facts = heap->facts};
  vec_each (chunk, &heap->chunks)
    if (!terms_contain(roots, term_root(chunk->address))) vec_push(arena, &rest.chunks, *chunk);
  vec_each (instance, &heap->instances)
    if (!terms_contain(roots, instance_root(instance))) vec_push(arena, &rest.instances, *instance);
  return rest;
}

Heap footprint_of_call(Arena *arena, const Machine *machine, const State *call) {
  const Heap *heap = &call->heap;
  Heap footprint = {.facts = heap->facts};
  Terms roots = {0}, bounds = {0};
  for (int i = 0; i < call->callee->parameter_count; i++) {
    Value argument = heap->slots.items[heap->slots.count - call->callee->parameter_count + i];
    vec_push(arena, &footprint.slots, argument);
    if (term_root(argument.term))
      vec_push(arena, may_follow(call->callee, i) ? &roots : &bounds, term_root(argument.term));
  }
  vec_each (global, &flow_reach(machine->program, call->callee)->globals)
    vec_push(arena, &roots, machine_global(machine, *global));
  for (int i = bounds.count - 1; i >= 0; i--)
    if (terms_contain(&roots, bounds.items[i])) vec_remove(&bounds, i);
  Heap within_bounds = without_atoms_at(arena, heap, &bounds);
  heap = &within_bounds;
  Reached reached = heap_reach(arena, heap, &roots);
  for (int i = 0; i < heap->chunks.count; i++)
    if (reached.chunks[i]) vec_push(arena, &footprint.chunks, heap->chunks.items[i]);
  for (int i = 0; i < heap->instances.count; i++)
    if (reached.instances[i]) vec_push(arena, &footprint.instances, heap->instances.items[i]);
  return heap_copy(arena, &footprint);
}

Heap footprint_with_ghosts(Arena *arena, const Heap *pre, bool names_pointers) {
  Heap named = heap_copy(arena, pre);
  Terms variables = heap_shape_variables(arena, pre);
  vec_each (variable, &variables) {
    const Chunk *chunk = heap_chunk_at(pre, *variable);
    bool is_wanted = !term_root(*variable) || (chunk && chunk->storage == STORAGE_STACK) ||
                     (names_pointers && !heap_has_instance_at(pre, *variable));
    if (is_wanted && !heap_has_slot(&named, *variable))
      vec_push(arena, &named.slots, (Value){*variable, false});
  }
  return named;
}
