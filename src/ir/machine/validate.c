#include "ir/machine/validate.h"

#include "ir/evaluate.h"

static void require(Machine *machine, bool holds, const char *flaw) {
  if (!holds)
    machine_stop(machine, RUN_DISCARDED, arena_format(machine->messages, "the input %s", flaw));
}

static bool is_index(int index, int count) { return index >= 0 && index < count; }

static bool is_valid_type(const Machine *machine, Scalar type) {
  int bits = type.bits;
  switch (type.kind) {
  case SCALAR_POINTER: return bits == machine->program->pointer_bits;
  case SCALAR_FLOAT: return bits == 16 || bits == 32 || bits == 64 || bits == 80 || bits == 128;
  default:
    return type.kind != SCALAR_VOID && type.kind < SCALAR_POINTER && bits >= 1 && bits <= 128;
  }
}

static void validate_value(Machine *machine, const InputValue *value, Scalar type) {
  const Program *program = machine->program;
  if (value->kind == INPUT_NUMBER) {
    require(machine, num_equal(value->number, ir_wrap(type, value->number)),
            "has a number outside its type's range");
    machine_check_number(machine, value->number);
    return;
  }
  require(machine,
          type.bits == program->pointer_bits && type.kind != SCALAR_FLOAT &&
              type.kind != SCALAR_BOOL,
          "has a pointer in a type that cannot hold one");
  require(machine, num_bit_length(value->number) < program->pointer_bits,
          "has an offset too large for a pointer");
  int count = value->kind == INPUT_BLOCK      ? machine->input->blocks.count
              : value->kind == INPUT_GLOBAL   ? program->globals.count
              : value->kind == INPUT_FUNCTION ? program->functions.count
              : value->kind == INPUT_CALLBACK ? INT_MAX
                                              : 0;
  require(machine, is_index(value->index, count), "points to something that does not exist");
}

static void validate_block(Machine *machine, const InputBlock *block, bool *is_overridden) {
  int64_t size = block->size;
  if (block->global != -1) {
    require(machine, is_index(block->global, machine->program->globals.count),
            "sets a global that does not exist");
    const Global *global = &machine->program->globals.items[block->global];
    require(machine, !global->is_constant, "sets a constant");
    require(machine, !is_overridden[block->global], "sets a global twice");
    is_overridden[block->global] = true;
    size = global->size;
  }
  require(machine, size >= 0 && block->cells.count >= 0, "has a block of negative size");
  for (int i = 0; i < block->cells.count; i++) {
    const InputCell *cell = &block->cells.items[i];
    require(machine, is_valid_type(machine, cell->type) && is_index(cell->shift, 8),
            "has a cell of no known type");
    require(machine,
            cell->offset >= 0 && cell->offset <= size - scalar_bytes(cell->type, cell->shift),
            "has a cell outside its block");
    validate_value(machine, &cell->value, cell->type);
  }
}

// The heap block that the value points to the start of, which nothing else may point to.
static const InputBlock *claim_block(Machine *machine, const InputValue *value, bool *is_claimed) {
  require(machine,
          value->kind == INPUT_BLOCK && num_is(value->number, 0) && !is_claimed[value->index] &&
              machine->input->blocks.items[value->index].global == -1,
          "gives main an argument that is not a block of its own");
  is_claimed[value->index] = true;
  return &machine->input->blocks.items[value->index];
}

static void validate_string(Machine *machine, const InputBlock *string) {
  bool is_string = string->size > 0;
  for (int i = 0; i < string->cells.count; i++) {
    const InputCell *cell = &string->cells.items[i];
    bool touches_end = cell->offset + scalar_bytes(cell->type, cell->shift) == string->size;
    is_string &=
        cell->value.kind == INPUT_NUMBER && (!touches_end || num_is(cell->value.number, 0));
  }
  require(machine, is_string, "gives main an argument that is not a string");
}

// An array of strings, and then a null pointer. Returns how many strings.
static int64_t validate_strings(Machine *machine, const InputBlock *array, bool *is_claimed) {
  int width = machine->program->pointer_bits / 8;
  int64_t count = array->size / width - 1, found = 0;
  bool is_array = array->size % width == 0;
  for (int i = 0; i < array->cells.count; i++) {
    const InputCell *cell = &array->cells.items[i];
    is_array &= cell->offset == (int64_t)i * width && !cell->shift;
    if (i == count && cell->value.kind == INPUT_NUMBER && num_is(cell->value.number, 0)) continue;
    validate_string(machine, claim_block(machine, &cell->value, is_claimed));
    found++;
  }
  require(machine, is_array && found == count, "gives main an array that does not end in NULL");
  return count;
}

bool validate_starts_main(const Input *input) {
  return input->is_whole_program && !strcmp(input->function->name, "main");
}

static void validate_whole_program(Machine *machine) {
  const Input *input = machine->input;
  bool *is_claimed = arena_array(machine->arena, bool, input->blocks.count);
  for (int i = 0; i < input->arguments.count; i++) {
    const InputValue *argument = &input->arguments.items[i];
    bool is_number = argument->kind == INPUT_NUMBER;
    if (!validate_starts_main(input)) {
      require(machine, is_number, "passes a pointer to a whole program");
    } else if (i == 0) {
      require(machine, is_number && num_sign(argument->number) > 0, "has no proper argc");
    } else if (!is_number || num_sign(argument->number)) {
      int64_t count =
          validate_strings(machine, claim_block(machine, argument, is_claimed), is_claimed);
      require(machine, i > 1 || num_is(input->arguments.items[0].number, count),
              "has an argc that does not count argv");
    }
  }
  for (int i = 0; i < input->blocks.count; i++)
    require(machine, is_claimed[i], "gives memory to a whole program");
}

static bool points_into(const InputValue *value, int block) {
  return value->kind == INPUT_BLOCK && value->index == block;
}

// A struct that is passed or returned is a whole object that nothing else points to. A number in
// its place stands for one that is all zeros.
static void validate_struct_argument(Machine *machine, int index) {
  const Input *input = machine->input;
  const InputValue *argument = &input->arguments.items[index];
  if (argument->kind == INPUT_NUMBER) return;
  const InputBlock *own =
      argument->kind == INPUT_BLOCK ? &input->blocks.items[argument->index] : NULL;
  bool is_own = own && own->global == -1 && num_is(argument->number, 0) &&
                own->size >= input->function->registers.items[index].layout->target->size;
  vec_each (other, &input->arguments)
    is_own &= other == argument || !points_into(other, argument->index);
  vec_each (block, &input->blocks)
    vec_each (cell, &block->cells) is_own &= !points_into(&cell->value, argument->index);
  require(machine, is_own, "passes a struct that is not an object of its own");
}

void validate_input(Machine *machine) {
  const Program *program = machine->program;
  const Input *input = machine->input;
  const Function *function = input->function;
  require(machine,
          function && is_index(function->index, program->functions.count) &&
              program->functions.items[function->index] == function,
          "names no function of the program");
  if (!function->code.count) machine_unmodelled(machine, "'%s' has no body", function->name);
  require(machine, input->arguments.count == function->parameter_count,
          "has the wrong number of arguments");
  require(machine, input->blocks.count >= 0 && input->choices.count >= 0, "has a negative count");
  for (int i = 0; i < input->arguments.count; i++)
    validate_value(machine, &input->arguments.items[i],
                   machine_register_type(machine, function, i));
  bool *is_overridden = arena_array(machine->arena, bool, program->globals.count);
  for (int i = 0; i < input->blocks.count; i++)
    validate_block(machine, &input->blocks.items[i], is_overridden);
  for (int i = 0; i < input->choices.count; i++)
    require(machine, input->choices.items[i].values.count >= 0, "has a negative count");
  for (int i = 0; i < input->arguments.count; i++)
    if (function->registers.items[i].is_object_address) validate_struct_argument(machine, i);
  if (input->is_whole_program) validate_whole_program(machine);
}
