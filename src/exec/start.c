#include "exec/start.h"

#include "heap/facts.h"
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

Terms float_variables(Arena *arena, const Function *function, const Heap *heap) {
  Heap floats = {0};
  for (int i = 0; i < function->parameter_count; i++)
    if (function->registers.items[i].layout->scalar.kind == SCALAR_FLOAT)
      vec_push(arena, &floats.slots, heap->slots.items[i]);
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells)
      if (cell->type.kind == SCALAR_FLOAT) vec_push(arena, &floats.slots, cell->value);
  return heap_variables(arena, &floats);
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
    vec_push(arena, &state->heap.facts, term_lt(TERM_ZERO, state->heap.slots.items[0].term));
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

typedef struct {
  Arena *arena;
  Machine *machine;
  Heap *heap;
  Terms blocks; // the root of each of the input's
} Script;

static Term script_value(const Script *script, InputValue value, Scalar type) {
  switch (value.kind) {
  case INPUT_NUMBER: return term_number(ir_wrap(type, value.number));
  case INPUT_BLOCK: return term_add_constant(script->blocks.items[value.index], value.number);
  case INPUT_GLOBAL:
    return term_add_constant(machine_global(script->machine, value.index), value.number);
  case INPUT_FUNCTION: return machine_function(script->machine, value.index);
  case INPUT_CALLBACK: break;
  }
  Term callback = term_fresh(SORT_POINTER);
  heap_assume(script->arena, script->heap, term_callback(callback, TERM_NONE));
  heap_assume(script->arena, script->heap, term_ne(callback, TERM_ZERO));
  return callback;
}

static bool cells_overlap(const InputBlock *block) {
  vec_each (a, &block->cells)
    for (const InputCell *b = block->cells.items; b < a; b++) {
      int64_t gap = 8 * (a->offset - b->offset) + a->shift - b->shift;
      if (gap < b->type.bits && -gap < a->type.bits) return true;
    }
  return false;
}

// Where cells overlap, the block is left to hold anything.
static void fill_block(const Script *script, Term root, const InputBlock *block) {
  Chunk *chunk = heap_chunk_at(script->heap, root);
  if (!chunk) return;
  chunk->cells.count = 0;
  chunk->zeroed = !cells_overlap(block);
  for (int i = 0; i < block->cells.count && chunk->zeroed; i++) {
    const InputCell *cell = &block->cells.items[i];
    Value value = {script_value(script, cell->value, cell->type), false};
    vec_push(script->arena, &chunk->cells,
             (Cell){term_int(cell->offset), value, cell->type, (uint8_t)cell->shift});
  }
}

static void add_blocks(Script *script, const Input *input) {
  vec_each (block, &input->blocks) {
    Term root = block->global < 0 ? term_fresh(SORT_POINTER)
                                  : machine_global(script->machine, block->global);
    Term size = term_int(block->size);
    vec_push(script->arena, &script->blocks, root);
    if (block->global < 0)
      vec_push(script->arena, &script->heap->chunks,
               (Chunk){root, size, size, .storage = STORAGE_HEAP});
  }
  for (int i = 0; i < input->blocks.count; i++)
    fill_block(script, script->blocks.items[i], &input->blocks.items[i]);
}

State *start_script(Arena *arena, Machine *machine, const Input *input) {
  const Function *function = input->function;
  State *state = start_program(arena, machine, function);
  Script script = {arena, machine, &state->heap, {0}};
  if (!input->is_whole_program) add_blocks(&script, input);
  for (int i = 0; i < function->parameter_count && i < input->arguments.count; i++) {
    InputValue argument = input->arguments.items[i];
    if (argument.kind == INPUT_NUMBER || !input->is_whole_program)
      state_register(state, i)->term =
          script_value(&script, argument, function->registers.items[i].layout->scalar);
  }
  for (int i = 0; i < input->choices.count; i++) vec_push(arena, &state->chosen, 0);
  return state;
}
