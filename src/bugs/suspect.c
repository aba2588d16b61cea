#include "bugs/suspect.h"

#include "heap/reach.h"

bool suspect_leaks(Arena *scratch, const Task *task, const Walk *walk, Term released) {
  if (!properties_have(task->properties, PROPERTY_LEAKS)) return false;
  State *state = walk->state;
  state_forget_temporaries(scratch, task->machine, state);
  Terms roots =
      state_roots(scratch, state, task->is_whole_program ? 0 : task->function->parameter_count);
  for (const Supply *supply = walk->supplies; supply; supply = supply->earlier)
    if (supply->root != released) vec_push(scratch, &roots, supply->root);
  return heap_may_leak(scratch, &state->heap, &roots);
}

static bool touches_supply(const Task *task, const Walk *walk, const Operand *operand) {
  Term pointer = state_operand(task->machine, walk->state, operand).term;
  return pointer && walk_supply(walk, term_root(pointer));
}

// Of a copy that failed a bounds check: whether that was the check of its target's end.
static bool overruns_own_block(const Task *task, const State *state) {
  const Instruction *copy = frame_instruction(state_frame(state));
  Term target = state_operand(task->machine, state, &copy->a).term;
  Term length = state_operand(task->machine, state, &copy->c).term;
  const Chunk *block = heap_chunk_at(&state->heap, term_root(target));
  return block && state->obstacle.fact ==
                      term_le(term_add(target, length), term_add(block->address, block->size));
}

// The size of a block of the input is for the precondition to ask for.
static bool overruns_input(const Task *task, const Walk *walk) {
  const State *state = walk->state;
  if (state->obstacle.need != NEED_FACT || state->obstacle.property != PROPERTY_MEMORY)
    return false;
  const Instruction *instruction = frame_instruction(state_frame(state));
  return touches_supply(task, walk, &instruction->a) ||
         (instruction->opcode == IR_COPY && touches_supply(task, walk, &instruction->b) &&
          !overruns_own_block(task, state)) ||
         (instruction->arguments.count && touches_supply(task, walk, instruction->arguments.items));
}

bool suspect_lacks_room_in_input(const Walk *walk) {
  const State *state = walk->state;
  if (state->status != STATE_FAULTED || !state->obstacle.fact) return false;
  for (const Supply *supply = walk->supplies; supply; supply = supply->earlier)
    if (term_is_variable(supply->size) && term_mentions(state->obstacle.fact, supply->size))
      return true;
  return false;
}

bool suspect_overruns_computed_size(const Walk *walk) {
  const State *state = walk->state;
  vec_each (chunk, &state->heap.chunks)
    if (state->obstacle.fact && !term_is_constant(chunk->size) &&
        !walk_supply(walk, term_root(chunk->address)) &&
        term_mentions(state->obstacle.fact, term_node(chunk->size)->monomials->variable))
      return true;
  return false;
}

bool suspect_walk(Arena *scratch, const Task *task, bool has_inputs, const Walk *walk,
                  Term released) {
  State *state = walk->state;
  if (state->status == STATE_FAULTED) return !overruns_input(task, walk);
  if (state->status == STATE_STUCK && state->obstacle.property == PROPERTY_MEMORY) {
    // Either a block that has ended and been forgotten, or an input that the walk could not trace.
    Term root = state->obstacle.pointer ? term_root(state->obstacle.pointer) : TERM_NONE;
    for (const Trail *entry = state->trail; entry && has_inputs; entry = entry->earlier)
      if (entry->value == root) return false;
    return root || !has_inputs;
  }
  if (!suspect_leaks(scratch, task, walk, released)) return false;
  state->obstacle = (Obstacle){.property = PROPERTY_LEAKS};
  return true;
}
