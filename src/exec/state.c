#include "exec/state.h"

#include "heap/facts.h"
#include "ir/evaluate.h"
#include "ir/flow.h"

State *state_copy(Arena *arena, const State *state) {
  State *copy = arena_copy(arena, state, sizeof *state);
  copy->heap = heap_copy(arena, &state->heap);
  vec_unshare(arena, &copy->frames);
  vec_unshare(arena, &copy->chosen);
  return copy;
}

int state_weight(const State *state) {
  const Heap *heap = &state->heap;
  int items = heap->slots.count / 2 + heap->facts.count + 3 * heap->instances.count;
  vec_each (chunk, &heap->chunks) items += 2 + chunk->cells.count;
  return 1 + items / 8;
}

Value state_operand(const Machine *machine, const State *state, const Operand *operand) {
  switch (operand->kind) {
  case OPERAND_CONSTANT: return (Value){term_number(operand->value), false};
  case OPERAND_GLOBAL:
    return (Value){term_add_constant(machine_global(machine, operand->index), operand->value),
                   false};
  case OPERAND_FUNCTION: return (Value){machine_function(machine, operand->index), false};
  case OPERAND_REGISTER: break;
  default: return (Value){TERM_NONE, false};
  }
  Value value = *state_register(state, operand->index);
  // A pointer whose root turned out to be null leaves its bare offset, which may be negative.
  if (value.term && term_is_constant(value.term)) {
    Num wrapped = ir_wrap(operand->type, term_constant(value.term));
    if (!num_equal(wrapped, term_constant(value.term))) value.term = term_number(wrapped);
  }
  return value;
}

const Function *state_callee(const Machine *machine, const State *state, Term target) {
  const Function *callee = machine_function_at(machine, target);
  if (callee || !heap_implies(&state->heap, term_ne(target, TERM_ZERO))) return callee;
  vec_each (fact, &state->heap.facts) {
    Term model = term_callback_model(*fact);
    if (model && *fact == term_callback(target, model)) return machine_function_at(machine, model);
  }
  return NULL;
}

void state_push_frame(Arena *arena, Machine *machine, State *state, const Function *function) {
  Heap *heap = &state->heap;
  vec_push(arena, &state->frames,
           (Frame){function, 0, heap->slots.count - function->parameter_count, {0}});
  for (int i = function->parameter_count; i < function->registers.count; i++)
    vec_push(arena, &heap->slots, (Value){TERM_NONE, false});
  for (int i = machine_locals(machine, function)->count; i > 0; i--)
    vec_push(arena, &heap->slots, (Value){TERM_ZERO, false});
  for (int i = 0; i < MOST_HELD && machine->program->pairs.count && state->frames.count == 1; i++)
    vec_push(arena, &heap->slots, (Value){TERM_NONE, false});
}

void heap_assume_range(Arena *arena, Heap *heap, Term term, Scalar type) {
  if (!term || term_is_constant(term) || term_root(term) || type.kind == SCALAR_UNBOUNDED ||
      type.kind == SCALAR_POINTER || type.kind == SCALAR_FLOAT)
    return;
  // A _Bool object can be given any byte through a pointer to char.
  if (type.kind == SCALAR_BOOL) type.kind = SCALAR_UNSIGNED;
  terms_add(arena, &heap->facts, term_le(term_number(scalar_min(type)), term));
  terms_add(arena, &heap->facts, term_le(term, term_number(scalar_max(type))));
}

static void assume_size(Arena *arena, Heap *heap, Term size, int least) {
  if (!term_is_constant(size)) terms_add(arena, &heap->facts, term_le(term_int(least), size));
}

void state_assume_types(Arena *arena, State *state) {
  Heap *heap = &state->heap;
  vec_each (frame, &state->frames)
    for (int i = 0; i < frame->function->registers.count; i++)
      heap_assume_range(arena, heap, heap->slots.items[frame->base + i].term,
                        frame->function->registers.items[i].layout->scalar);
  vec_each (chunk, &heap->chunks) {
    assume_size(arena, heap, chunk->size, 0);
    vec_each (cell, &chunk->cells) heap_assume_range(arena, heap, cell->value.term, cell->type);
  }
  vec_each (instance, &heap->instances)
    assume_size(arena, heap, instance->size,
                !instance->hole.predicate && !instance->head.predicate->can_be_empty);
}

void heap_forget_ended_blocks(Heap *heap, int kept) {
  for (int i = heap->chunks.count - 1; i >= 0; i--)
    if (heap->chunks.items[i].storage == STORAGE_ENDED && kept-- <= 0) vec_remove(&heap->chunks, i);
}

const bool *state_live_registers(Arena *arena, const Machine *machine, const State *state,
                                 int frame) {
  const Frame *at = &state->frames.items[frame];
  bool is_in_call = frame < state->frames.count - 1 || state->status == STATE_CALLING;
  const bool *live = flow_live_registers(machine->program, at->function, at->pc + is_in_call);
  int result = frame_instruction(at)->result;
  if (!is_in_call || result == NO_REGISTER) return live;
  bool *before_return = arena_copy(arena, live, (size_t)at->function->registers.count);
  before_return[result] = false;
  return before_return;
}

void state_forget_temporaries(Arena *arena, const Machine *machine, State *state) {
  for (int index = 0; index < state->frames.count; index++) {
    const Frame *frame = &state->frames.items[index];
    const bool *live = state_live_registers(arena, machine, state, index);
    for (int i = 0; i < frame->function->registers.count; i++)
      if (!live[i] && !frame->function->registers.items[i].name)
        state->heap.slots.items[frame->base + i] = (Value){TERM_NONE, false};
  }
}

Terms state_roots(Arena *arena, const State *state, int parameter_count) {
  const Heap *heap = &state->heap;
  int ghost_count = state->frames.count ? state->frames.items[0].base : heap->slots.count - 1;
  Terms roots = {0};
  for (int i = 0; i < heap->slots.count; i++) {
    Value slot = heap->slots.items[i];
    if ((i < parameter_count || i >= ghost_count) && slot.term && !slot.undefined &&
        term_root(slot.term))
      vec_push(arena, &roots, slot.term);
  }
  return roots;
}

bool state_has_constant_local(Machine *machine, const State *state, const Chunk *chunk) {
  vec_each (frame, &state->frames) {
    const Function *function = frame->function;
    const Ints *locals = machine_locals(machine, function);
    const Value *slots = &state->heap.slots.items[frame->base + function->registers.count];
    for (int i = 0; i < locals->count; i++)
      if (slots[i].term == chunk->address)
        return function->code.items[locals->items[i]].is_constant;
  }
  return false;
}

const Frame *state_user_frame(const State *state) {
  const Frame *frame = state_frame(state);
  while (frame > state->frames.items && frame->function->is_model) frame--;
  return frame;
}

bool frames_equal(const Frames *a, const Frames *b) {
  if (a->count != b->count) return false;
  for (int i = a->count - 1; i >= 0; i--)
    if (a->items[i].pc != b->items[i].pc || a->items[i].function != b->items[i].function ||
        a->items[i].base != b->items[i].base ||
        memcmp(a->items[i].held, b->items[i].held, MOST_HELD) != 0)
      return false;
  return true;
}
