#include "ir/pairs.h"

#include "ir/flow.h"

#include <assert.h>

static bool always_has_argument(const Program *program, const Function *callee) {
  vec_each (caller, &program->functions)
    vec_each (call, &(*caller)->code)
      if (call->opcode == IR_CALL && call->a.kind == OPERAND_FUNCTION &&
          call->a.index == callee->index && call->arguments.count == 0)
        return false;
  return true;
}

bool pairs_add(Program *program, PairNames names) {
  int index = 0;
  while (index < program->pairs.count &&
         strcmp(program->pairs.items[index].release, names.release) != 0)
    index++;
  assert(index < MOST_PAIRS);
  if (index == program->pairs.count)
    vec_push(program->arena, &program->pairs, (Pairing){names.release, true});
  bool is_found = false;
  vec_each (each, &program->functions) {
    Function *function = *each;
    if (strcmp(function->name, names.acquire) == 0) {
      function->acquires = (uint8_t)(index + 1);
      function->may_return_holding = is_found = true;
    } else if (strcmp(function->name, names.release) == 0) {
      function->releases = (uint8_t)(index + 1);
    } else {
      continue;
    }
    program->pairs.items[index].has_object &= always_has_argument(program, function);
  }
  return is_found;
}

bool pairs_call_may_fail(const Program *program, const Function *caller, const Instruction *call,
                         const Function *callee) {
  return callee->acquires && call->result != NO_REGISTER &&
         flow_live_registers(program, caller, (int)(call - caller->code.items) + 1)[call->result];
}
