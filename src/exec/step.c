#include "exec/transfer.h"

#include "arith/effort.h"

// A register of which nothing is known may hold anything.
static Value read_operand(const Transfer *t, const Operand *operand) {
  if (operand->kind == OPERAND_REGISTER && !state_register(t->state, operand->index)->term)
    *state_register(t->state, operand->index) = (Value){transfer_fresh(t, operand->type), true};
  return transfer_operand(t, operand);
}

void exec_step(Executor *executor, State *state) {
  const Instruction *instruction = frame_instruction(state_frame(state));
  const Transfer *t =
      &(Transfer){executor, executor->arena, executor->machine, state, &state->heap, instruction};
  executor->successors.count = 0;
  budget_spend(executor->budget, 1 + effort_take());
  Value a = read_operand(t, &instruction->a), b = read_operand(t, &instruction->b);
  Value c = read_operand(t, &instruction->c);
  vec_each (argument, &instruction->arguments) read_operand(t, argument);
  switch (instruction->opcode) {
  case IR_MOVE: transfer_finish(t, a); break;
  case IR_UNDEFINED:
    transfer_finish(t, (Value){transfer_choose(t, instruction->type), true});
    break;
  case IR_FORGET: transfer_finish(t, (Value){TERM_NONE, false}); break;
  case IR_COMPARE:
  case IR_BRANCH: transfer_comparison(t, a, b); break;
  case IR_OFFSET:
  case IR_DIFFERENCE: transfer_pointer_arithmetic(t, a, b); break;
  case IR_INDEX: transfer_index(t, a, b); break;
  case IR_LOAD: transfer_load(t, a); break;
  case IR_STORE: transfer_store(t, a, b); break;
  case IR_COPY:
  case IR_FILL: transfer_bytes(t, a, b, c); break;
  case IR_LOCAL: transfer_local(t, a); break;
  case IR_RELEASE: transfer_release(t, a); break;
  case IR_CALL: transfer_call(t, a); break;
  case IR_JUMP: transfer_jump(t, instruction->targets[0]); break;
  case IR_RETURN: transfer_return(t, a); break;
  case IR_TAKE:
  case IR_GIVE:
  case IR_UNMODELLED:
    transfer_stuck(t, (Obstacle){PROPERTY_COUNT, .reason = "%s is not modelled"});
    break;
  default: transfer_arithmetic(t, a, b);
  }
}
