// The interpreter's main loop. Its parts are in machine/; each ends the run by a long jump.
#include "ir/interpret.h"

#include "ir/machine/access.h"
#include "ir/machine/call.h"
#include "ir/machine/choices.h"
#include "ir/machine/leaks.h"
#include "ir/machine/operate.h"
#include "ir/machine/repeat.h"
#include "ir/machine/start.h"
#include "ir/machine/validate.h"

static Value load(Machine *machine, const Instruction *instruction, const Value *pointer) {
  Scalar type = instruction->type;
  Location location =
      access_bytes(machine, instruction->is_volatile ? ACCESS_VOLATILE_READ : ACCESS_READ, pointer,
                   instruction->offset, scalar_bytes(type, instruction->shift), instruction->text);
  if (instruction->is_volatile) return value_number(choices_next(machine, type));
  return memory_load(machine, location, instruction->shift, type);
}

static void store(Machine *machine, const Instruction *instruction, const Value *pointer,
                  const Value *value) {
  Location location =
      access_bytes(machine, ACCESS_WRITE, pointer, instruction->offset,
                   scalar_bytes(instruction->type, instruction->shift), instruction->text);
  memory_store(machine, location, instruction->shift, instruction->type, value);
}

static void copy_or_fill(Machine *machine, const Instruction *instruction, const Value *a,
                         const Value *b, Num count) {
  if (num_is(count, 0)) return;
  int64_t size = num_sign(count) > 0 && num_fits_int64(count) ? num_int64(count) : INT64_MAX;
  if (instruction->opcode == IR_FILL) {
    memory_fill(machine, access_bytes(machine, ACCESS_WRITE, a, 0, size, instruction->text), b,
                size);
    return;
  }

  Location source = access_bytes(machine, ACCESS_READ, b, 0, size, NULL);
  Location target = access_bytes(machine, ACCESS_WRITE, a, 0, size, NULL);
  if (instruction->forbids_overlap && target.offset != source.offset)
    access_check_apart(machine, target, size, source, size);
  memory_copy(machine, target, source, size);
}

static Value undefined_value(Machine *machine, const Frame *frame) {
  Scalar type = machine_register_type(machine, frame->function, frame->instruction->result);
  return (Value){.number = choices_next(machine, type), .undefined = scalar_mask(type)};
}

static _Noreturn void report_undefined_branch(Machine *machine) {
  const Function *model = machine_model(machine);
  if (model && g_str_has_prefix(model->name, "__model_"))
    machine_fault(machine, PROPERTY_INITIALIZATION, NULL,
                  "a call of the C library depends on an uninitialised value");
  if (model)
    machine_fault(machine, PROPERTY_INITIALIZATION, NULL, "'%s' depends on an uninitialised value",
                  model->name);
  machine_fault(machine, PROPERTY_INITIALIZATION, NULL,
                "a branch depends on an uninitialised value");
}

static int branch_target(Machine *machine, const Instruction *branch, const Value *a,
                         const Value *b) {
  Value holds = operate_compare(machine, branch, a, b);
  if (holds.undefined && properties_have(machine->properties, PROPERTY_INITIALIZATION))
    report_undefined_branch(machine);
  return branch->targets[num_is(holds.number, 0)];
}

static void jump(Machine *machine, Frame *frame, int target) {
  const Instruction *source = frame->instruction;
  frame->instruction = &frame->function->code.items[target];
  if (machine->watches && frame->instruction <= source) repeat_watch_loop(machine, source);
}

// Executes the current frame up to its next call or return.
static void execute_frame(Machine *machine) {
  Frame *frame = machine_frame(machine);
  Value *registers = machine->registers + frame->first_register;
  Value first, second, third;
  for (;;) {
    if (!budget_spend(machine->budget, 1))
      machine_stop(machine, RUN_UNFINISHED, "the execution is too long to follow");
    if (machine->is_full) machine_out_of_memory(machine);
    if (machine->observer) machine->observer->before(machine->observer->context, machine);
    const Instruction *instruction = frame->instruction;
    Value result;
    const Value *a = operate_operand(machine, registers, &instruction->a, &first);
    const Value *b = operate_operand(machine, registers, &instruction->b, &second);
    switch (instruction->opcode) {
    case IR_MOVE: value_assign(&result, a); break;
    case IR_UNDEFINED: result = undefined_value(machine, frame); break;
    case IR_FORGET: result = value_number(num(0)); break;
    case IR_CONVERT:
      result = operate_convert(machine, instruction->a.type, instruction->type, a);
      break;
    default: result = operate_arithmetic(machine, instruction, a, b); break;
    case IR_COMPARE: result = operate_compare(machine, instruction, a, b); break;
    case IR_OFFSET: result = operate_offset(machine, a, b, instruction->offset); break;
    case IR_DIFFERENCE: result = operate_difference(machine, instruction->type, a, b); break;
    case IR_LOAD: result = load(machine, instruction, a); break;
    case IR_LOCAL: result = call_add_local(machine, a->number, instruction); break;
    case IR_INDEX:
      access_check_index(machine, instruction, a->number, b->number);
      frame->instruction++;
      continue;
    case IR_STORE:
      store(machine, instruction, a, b);
      frame->instruction++;
      continue;
    case IR_COPY:
    case IR_FILL:
      copy_or_fill(machine, instruction, a, b,
                   operate_operand(machine, registers, &instruction->c, &third)->number);
      frame->instruction++;
      continue;
    case IR_RELEASE:
      call_release_local(machine, a);
      frame->instruction++;
      continue;
    case IR_JUMP: jump(machine, frame, instruction->targets[0]); continue;
    case IR_BRANCH: jump(machine, frame, branch_target(machine, instruction, a, b)); continue;
    case IR_CALL: call_execute(machine); return;
    case IR_RETURN: call_return(machine, a); return;
    case IR_TAKE:
    case IR_GIVE:
    case IR_UNMODELLED: machine_unmodelled(machine, "%s is not modelled", instruction->text);
    }
    value_assign(&registers[instruction->result], &result);
    frame->instruction++;
  }
}

static void execute_until_stopped(Machine *machine) {
  if (setjmp(machine->stop)) return;
  validate_input(machine);
  choices_start(machine);
  start_run(machine);
  for (;;) execute_frame(machine);
}

Run ir_interpret(Arena *arena, const Program *program, const Input *input, Properties properties,
                 Budget *budget) {
  return machine_run(arena, program, input, properties, budget, NULL);
}

Run machine_run(Arena *arena, const Program *program, const Input *input, Properties properties,
                Budget *budget, const Observer *observer) {
  Machine machine = {.program = program,
                     .input = input,
                     .properties = properties,
                     .budget = budget,
                     .observer = observer,
                     .messages = arena,
                     .arena = arena_new()};
  blocks_start(&machine);
  if (properties_have(properties, PROPERTY_TERMINATION) ||
      (program->pairs.count && properties_have(properties, PROPERTY_CONTRACTS)))
    repeat_start(&machine);
  execute_until_stopped(&machine);
  if (machine.may_have_leaked && properties_have(properties, PROPERTY_LEAKS)) leaks_check(&machine);
  if (observer) observer->after(observer->context, &machine);
  repeat_finish(&machine);
  choices_finish(&machine);
  blocks_finish(&machine);
  g_free(machine.registers);
  arena_free(machine.arena);
  return machine.run;
}
