#include "ir/machine/start.h"

#include "ir/flow.h"
#include "ir/machine/call.h"
#include "ir/machine/memory.h"
#include "ir/machine/operate.h"
#include "ir/machine/validate.h"

typedef struct {
  Machine *machine;
  Block **blocks; // for each of the input's
  VEC(Block *) callbacks;
} Start;

static Block *callback_block(Start *start, int index) {
  vec_each (callback, &start->callbacks)
    if ((*callback)->index == index) return *callback;
  Block *block = block_new(start->machine, BLOCK_CALLBACK, num(0));
  block->index = index;
  vec_push(start->machine->arena, &start->callbacks, block);
  return block;
}

static Value input_value(Start *start, const InputValue *value, Scalar type) {
  Machine *machine = start->machine;
  switch (value->kind) {
  case INPUT_BLOCK:
    return operate_address(machine, start->blocks[value->index], value->number, type);
  case INPUT_GLOBAL:
    return operate_address(machine, block_of_global(machine, value->index), value->number, type);
  case INPUT_FUNCTION:
    return operate_address(machine, block_of_function(machine, value->index), num(0), type);
  case INPUT_CALLBACK:
    return operate_address(machine, callback_block(start, value->index), num(0), type);
  default: return value_number(value->number);
  }
}

static Block *zeroed_block(Machine *machine, const InputBlock *given) {
  if (given->global != -1) {
    Block *block = block_of_global(machine, given->global);
    block->is_pending = false;
    return block;
  }
  if (machine->input->is_whole_program)
    return block_new(machine, BLOCK_ARGUMENTS, num(given->size));
  Block *block = block_new(machine, BLOCK_HEAP, num(given->size));
  block->background = (Cell){0};
  block->index = (int)(given - machine->input->blocks.items) + 1;
  vec_push(machine->arena, &machine->memory.permanent, block->id);
  return block;
}

static void fill_block(Start *start, Block *block, const InputBlock *given) {
  for (int i = 0; i < given->cells.count; i++) {
    const InputCell *cell = &given->cells.items[i];
    Value value = input_value(start, &cell->value, cell->type);
    memory_store(start->machine, (Location){block, cell->offset}, cell->shift, cell->type, &value);
    if (start->machine->is_full) machine_out_of_memory(start->machine);
  }
}

// Empty strings, and then a null pointer.
static Value empty_strings(Machine *machine, Num count, Scalar type) {
  Scalar pointer_type = machine_pointer_type(machine);
  int width = pointer_type.bits / 8;
  Block *array =
      block_new(machine, BLOCK_ARGUMENTS, num_multiply(num_add(count, num(1)), num(width)));
  for (int64_t i = 0; i < num_int64(count); i++) {
    Value string = block_pointer(block_new(machine, BLOCK_ARGUMENTS, num(1)));
    memory_store(machine, (Location){array, i * width}, 0, pointer_type, &string);
    if (machine->is_full) machine_out_of_memory(machine);
  }
  return operate_address(machine, array, num(0), type);
}

static Value argument_value(Start *start, int index) {
  Machine *machine = start->machine;
  const Input *input = machine->input;
  const InputValue *argument = &input->arguments.items[index];
  Scalar type = machine_register_type(machine, input->function, index);
  const Register *parameter = &input->function->registers.items[index];
  if (parameter->is_object_address && argument->kind == INPUT_NUMBER) {
    Block *zeros = block_new(machine, BLOCK_ARGUMENTS, num(parameter->layout->target->size));
    return block_pointer(zeros);
  }
  if (index && argument->kind == INPUT_NUMBER && validate_starts_main(input) &&
      flow_live_registers(machine->program, input->function, 0)[index])
    return empty_strings(machine, index == 1 ? input->arguments.items[0].number : num(0), type);
  return input_value(start, argument, type);
}

void start_run(Machine *machine) {
  const Input *input = machine->input;
  Start start = {machine, arena_array(machine->arena, Block *, input->blocks.count), {0}};
  for (int i = 0; i < input->blocks.count; i++)
    start.blocks[i] = zeroed_block(machine, &input->blocks.items[i]);
  for (int i = 0; i < input->blocks.count; i++)
    fill_block(&start, start.blocks[i], &input->blocks.items[i]);
  Value *parameters = call_push(machine, input->function);
  for (int i = 0; i < input->arguments.count; i++) parameters[i] = argument_value(&start, i);
}
