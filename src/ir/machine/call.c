#include "ir/machine/call.h"

#include "ir/machine/access.h"
#include "ir/machine/held.h"
#include "ir/machine/intrinsic.h"
#include "ir/machine/operate.h"
#include "ir/machine/repeat.h"
#include "ir/machine/walk.h"
#include "ir/pairs.h"

// Callers extend narrower integers to this many bits.
enum { ABI_INTEGER_BITS = 32 };

// The registers above the current frame's, zeroed. The current ones may move.
static Value *prepare_registers(Machine *machine, const Function *function) {
  int needed = machine->register_count + function->registers.count;
  if (needed >= machine->register_capacity) {
    machine->register_capacity = needed + needed / 2 + 16;
    machine->registers = g_renew(Value, machine->registers, machine->register_capacity);
  }
  Value *registers = machine->registers + machine->register_count;
  return memset(registers, 0, sizeof(Value) * (size_t)function->registers.count);
}

static void push_frame(Machine *machine, const Function *function) {
  vec_push(machine->arena, &machine->frames,
           {function, function->code.items, machine->register_count, machine->locals.count});
  machine->register_count += function->registers.count;
  machine_check_memory(machine);
}

Value *call_push(Machine *machine, const Function *function) {
  Value *registers = prepare_registers(machine, function);
  push_frame(machine, function);
  return registers;
}

// Caller and callee disagree on a type after a cast of the function, or with no prototype.
static Value pass(Machine *machine, const Function *callee, Scalar from, Scalar to,
                  const Value *value) {
  if (scalar_equal(from, to)) return *value;
  if (from.kind == SCALAR_FLOAT || to.kind == SCALAR_FLOAT || to.kind == SCALAR_BOOL ||
      to.bits > MAX(from.bits, ABI_INTEGER_BITS) || from.bits > machine->program->pointer_bits)
    machine_unmodelled(machine, "'%s' is called with a type that does not match its definition",
                       callee->name);
  return operate_convert(machine, from, to, value);
}

static void enter(Machine *machine, const Instruction *call, const Function *callee) {
  if (call->arguments.count < callee->parameter_count)
    machine_unmodelled(machine, "'%s' is called with too few arguments", callee->name);
  Value *parameters = prepare_registers(machine, callee);
  const Value *registers = machine->registers + machine_frame(machine)->first_register;
  for (int i = 0; i < callee->parameter_count; i++) {
    const Operand *argument = &call->arguments.items[i];
    Value scratch;
    parameters[i] = pass(machine, callee, argument->type, machine_register_type(machine, callee, i),
                         operate_operand(machine, registers, argument, &scratch));
  }
  push_frame(machine, callee);
  if (machine->watches) repeat_watch_call(machine);
}

// SCALAR_VOID if the current call takes no result.
static Scalar result_type(const Machine *machine) {
  const Frame *frame = machine_frame(machine);
  int result = frame->instruction->result;
  return result == NO_REGISTER ? (Scalar){0}
                               : machine_register_type(machine, frame->function, result);
}

static void complete_call(Machine *machine, Value result) {
  Frame *frame = machine_frame(machine);
  if (frame->instruction->result != NO_REGISTER)
    machine->registers[frame->first_register + frame->instruction->result] = result;
  frame->instruction++;
}

void call_execute(Machine *machine) {
  const Frame *frame = machine_frame(machine);
  const Instruction *call = frame->instruction;
  int index = call->a.index;
  if (call->a.kind != OPERAND_FUNCTION) {
    Value scratch;
    const Value *pointer =
        operate_operand(machine, machine->registers + frame->first_register, &call->a, &scratch);
    const Block *block = access_to_call(machine, pointer, call->text);
    if (block->kind == BLOCK_CALLBACK) {
      complete_call(machine, intrinsic_execute(machine, INTRINSIC_NONDET, result_type(machine)));
      return;
    }
    index = block->index;
  }
  const Function *callee = machine->program->functions.items[index];
  const Pairing *pair = pair_of(machine->program, callee);
  if (pair) held_note_call(machine, callee);
  if (callee->code.count) enter(machine, call, callee);
  else if (callee->intrinsic)
    complete_call(machine, intrinsic_execute(machine, callee->intrinsic, result_type(machine)));
  else if (pair)
    complete_call(machine, intrinsic_execute(machine, INTRINSIC_NONDET, result_type(machine)));
  else machine_unmodelled(machine, "'%s' has no body or model", callee->name);
}

static void pop_frame(Machine *machine) {
  const Frame *frame = machine_frame(machine);
  while (machine->locals.count > frame->first_local)
    block_end(machine, block_at(machine, machine->locals.items[--machine->locals.count]));
  machine->register_count = frame->first_register;
  repeat_forget(machine, --machine->frames.count);
}

static void return_from_entry(Machine *machine, Value result) {
  const Function *at_exit = machine->program->at_exit;
  if (!machine->run.returned) {
    machine->run.returned = true;
    machine->run.returned_address = result.block;
    machine->run.result = result.block ? num(0) : result.number;
    if (!machine->input->is_whole_program && result.block) {
      vec_push(machine->arena, &machine->memory.permanent, result.block);
      block_at(machine, result.block)->is_let_go = false;
    }
    if (machine->input->is_whole_program && at_exit) {
      call_push(machine, at_exit);
      return;
    }
  }
  machine_stop(machine, RUN_ENDED, NULL);
}

void call_return(Machine *machine, const Value *result) {
  const Function *callee = machine_frame(machine)->function;
  const Operand *returned = &machine_frame(machine)->instruction->a;
  Value value = *result;
  if (machine->held.count && machine->frames.count == 1 &&
      (machine->input->is_whole_program || !callee->may_return_holding))
    held_fault(machine, "the function returns here");
  pop_frame(machine);
  if (!machine->frames.count) {
    return_from_entry(machine, value);
    return;
  }
  Scalar type = result_type(machine);
  if (returned->kind == OPERAND_NONE) value.undefined = scalar_mask(type);
  else if (type.kind != SCALAR_VOID) value = pass(machine, callee, returned->type, type, &value);
  complete_call(machine, value);
}

Value call_add_local(Machine *machine, Num size, const Instruction *local) {
  walk_recycle_dead_blocks(machine);
  Block *block = block_new(machine, BLOCK_LOCAL, size);
  block->index = machine->frames.count - 1;
  block->name = local->text;
  block->is_constant = local->is_constant;
  vec_push(machine->arena, &machine->locals, block->id);
  return block_pointer(block);
}

// A jump into the scope may have skipped the IR_LOCAL, which leaves nothing to release.
void call_release_local(Machine *machine, const Value *pointer) {
  for (int i = machine->locals.count - 1; i >= machine_frame(machine)->first_local; i--)
    if (machine->locals.items[i] == pointer->block) {
      block_end(machine, block_at(machine, pointer->block));
      vec_remove(&machine->locals, i);
      return;
    }
}
