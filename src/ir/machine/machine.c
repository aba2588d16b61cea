#include "ir/machine/machine.h"

// Large numbers stay for the life of the process, so each run may add only so many.
enum { LARGE_NUMBER_BYTES_LIMIT = 16 << 20, LARGE_NUMBER_OVERHEAD = 64 };

Scalar machine_register_type(const Machine *machine, const Function *function, int index) {
  const Register *variable = &function->registers.items[index];
  bool is_scalar = !variable->is_object_address && variable->layout->kind == LAYOUT_SCALAR;
  return is_scalar ? variable->layout->scalar : machine_pointer_type(machine);
}

// -1 if there is none.
static int innermost_user_frame(const Machine *machine) {
  int depth = machine->frames.count - 1;
  while (depth >= 0 && machine->frames.items[depth].function->is_model) depth--;
  return depth;
}

Place machine_place(const Machine *machine) {
  int depth = innermost_user_frame(machine);
  if (depth < 0) {
    const Function *entry = machine->input->function;
    return (Place){entry, entry ? entry->position : (Position){0}};
  }
  const Frame *frame = &machine->frames.items[depth];
  Position position = frame->instruction->position;
  return (Place){frame->function, position.file ? position : frame->function->position};
}

const Function *machine_model(const Machine *machine) {
  int depth = innermost_user_frame(machine) + 1;
  return depth < machine->frames.count ? machine->frames.items[depth].function : NULL;
}

void machine_check_memory(Machine *machine) {
  int64_t used = (int64_t)arena_used(machine->arena) + machine->memory.page_bytes +
                 machine->register_count * (int64_t)sizeof(Value);
  machine->is_full |= used > MACHINE_MEMORY_LIMIT;
}

void machine_check_number(Machine *machine, Num number) {
  if (num_is_inline(number)) return;
  int bits = num_bit_length(number);
  machine->large_number_bytes += LARGE_NUMBER_OVERHEAD + bits / 8;
  if (bits > MACHINE_NUMBER_BITS_LIMIT || machine->large_number_bytes > LARGE_NUMBER_BYTES_LIMIT)
    machine_unmodelled(machine, "the numbers grow too large to follow");
}

void machine_stop(Machine *machine, RunEnd end, const char *message) {
  Place place = machine_place(machine);
  Run *run = &machine->run;
  run->end = end;
  run->message = message;
  if (!run->function) {
    run->function = place.function;
    run->position = place.position;
  }
  machine->may_have_leaked |= end == RUN_ENDED || end == RUN_UNFINISHED ||
                              (end == RUN_VIOLATED && run->property == PROPERTY_TERMINATION);
  longjmp(machine->stop, 1);
}

void machine_fault(Machine *machine, Property property, const char *detail, const char *format,
                   ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(machine->messages, format, arguments);
  va_end(arguments);
  machine->run.property = property;
  machine->run.detail = detail;
  machine_stop(machine, properties_have(machine->properties, property) ? RUN_VIOLATED : RUN_ENDED,
               message);
}

void machine_unmodelled(Machine *machine, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(machine->messages, format, arguments);
  va_end(arguments);
  machine_stop(machine, RUN_UNMODELLED, message);
}

void machine_out_of_memory(Machine *machine) {
  machine->may_have_leaked = true;
  machine_unmodelled(machine, "the execution needs too much memory to follow");
}
