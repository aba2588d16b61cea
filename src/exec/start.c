#include "exec/start.h"

#include "ir/evaluate.h"
#include "ir/flow.h"

static void add_globals(Arena *arena, Machine *machine, const Function *function,
                        bool are_initialised, Heap *heap) {
  vec_each (index, &flow_reach(machine->program, function)->globals) {
    if (machine->program->globals.items[*index].is_constant ||
        heap_chunk_at(heap, machine_global(machine, *index)))
      continue;
    Chunk chunk = *machine_initial_chunk(machine, *index);
    if (!are_initialised) {
      chunk.zeroed = false;
      chunk.cells.count = 0;
    }
    vec_push(arena, &heap->chunks, chunk_copy(arena, &chunk));
  }
}

static void add_arguments(Arena *arena, const Function *function, Heap *heap) {
  for (int i = 0; i < function->parameter_count; i++) {
    bool is_pointer = function->registers.items[i].layout->scalar.kind == SCALAR_POINTER;
    vec_push(arena, &heap->slots,
             (Value){term_fresh(is_pointer ? SORT_POINTER : SORT_INTEGER), false});
  }
}

bool function_takes_command_line(const Function *function) {
  return strcmp(function->name, "main") == 0 && function->parameter_count > 0 &&
         scalar_is_signed(function->registers.items[0].layout->scalar);
}

State *start_program(Arena *arena, Machine *machine, const Function *function) {
  State *state = arena_one(arena, State);
  state->is_whole_program = state->has_moved = true;
  add_globals(arena, machine, function, true, &state->heap);
  if (machine->program->at_exit)
    add_globals(arena, machine, machine->program->at_exit, true, &state->heap);
  add_arguments(arena, function, &state->heap);
  if (function_takes_command_line(function))
    vec_push(arena, &state->heap.facts, term_le(TERM_ZERO, state->heap.slots.items[0].term));
  state_push_frame(arena, machine, state, function);
  state_assume_types(arena, state);
  return state;
}

State *start_function(Arena *arena, Machine *machine, const Function *function, const Heap *pre) {
  State *state = arena_one(arena, State);
  state->has_moved = true;
  state->heap = heap_copy(arena, pre);
  for (int i = 0; i < function->parameter_count; i++)
    vec_push(arena, &state->heap.slots, pre->slots.items[i]);
  state_push_frame(arena, machine, state, function);
  state_assume_types(arena, state);
  return state;
}

Heap start_precondition(Arena *arena, Machine *machine, const Function *function) {
  Heap pre = {0};
  add_arguments(arena, function, &pre);
  add_globals(arena, machine, function, false, &pre);
  return pre;
}

State *start_script(Arena *arena, Machine *machine, const Input *script) {
  const Function *function = script->function;
  State *state = start_program(arena, machine, function);
  for (int i = 0; i < function->parameter_count && i < script->arguments.count; i++) {
    InputValue argument = script->arguments.items[i];
    if (argument.kind == INPUT_NUMBER)
      state_register(state, i)->term =
          term_number(ir_wrap(function->registers.items[i].layout->scalar, argument.number));
  }
  for (int i = 0; i < script->choices.count; i++) vec_push(arena, &state->chosen, 0);
  return state;
}
