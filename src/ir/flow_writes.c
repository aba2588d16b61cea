// Whether a call may write through a given pointer. The pointer is followed through the registers
// of all that the call runs, in any order of instructions; once it is stored, any load may give it.
#include "ir/flow_cache.h"

typedef struct {
  bool *holds; // by register; NULL until the function is found to run
  bool returns;
} Carrier;

typedef struct {
  Arena *arena;
  const Program *program;
  Carrier *carriers; // by function
  Ints running;
  Ints indirect; // the functions that a call through a pointer may run
  bool is_stored, is_written, has_changed;
} Spread;

static void raise_flag(Spread *spread, bool *flag, bool is_raised) {
  spread->has_changed |= is_raised && !*flag;
  *flag |= is_raised;
}

static Carrier *carrier_of(Spread *spread, const Function *function) {
  Carrier *carrier = &spread->carriers[function->index];
  if (!carrier->holds) {
    carrier->holds = arena_array(spread->arena, bool, function->registers.count + 1);
    vec_push(spread->arena, &spread->running, function->index);
  }
  return carrier;
}

static bool carries(const Carrier *carrier, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER && carrier->holds[operand->index];
}

static bool carries_any(const Carrier *carrier, const Instruction *instruction) {
  for (int i = 0; i < flow_operand_count(instruction); i++)
    if (carries(carrier, flow_operand(instruction, i))) return true;
  return false;
}

// Returns whether the result may be the pointer.
static bool follow_call(Spread *spread, const Carrier *caller, const Instruction *call, int index) {
  const Function *function = spread->program->functions.items[index];
  if (function->intrinsic) return false;
  if (!function->code.count) spread->is_written |= spread->is_stored || carries_any(caller, call);
  Carrier *callee = carrier_of(spread, function);
  for (int i = 0; i < function->parameter_count && i < call->arguments.count; i++)
    raise_flag(spread, &callee->holds[i], carries(caller, &call->arguments.items[i]));
  return callee->returns;
}

// Likewise.
static bool follow(Spread *spread, Carrier *carrier, const Instruction *instruction) {
  bool gives = false;
  switch (instruction->opcode) {
  case IR_COMPARE: return false;
  case IR_LOAD: return spread->is_stored;
  case IR_STORE:
  case IR_COPY:
  case IR_FILL:
    spread->is_written |= carries(carrier, &instruction->a);
    raise_flag(spread, &spread->is_stored,
               instruction->opcode == IR_STORE && carries(carrier, &instruction->b));
    return false;
  case IR_RETURN:
    raise_flag(spread, &carrier->returns, carries(carrier, &instruction->a));
    return false;
  case IR_CALL:
    if (instruction->a.kind == OPERAND_FUNCTION)
      return follow_call(spread, carrier, instruction, instruction->a.index);
    vec_each (index, &spread->indirect) gives |= follow_call(spread, carrier, instruction, *index);
    return gives;
  default: return carries_any(carrier, instruction);
  }
}

static bool find_write(const Program *program, const Function *function, int parameter) {
  Arena *scratch = arena_new();
  Spread spread = {.arena = scratch,
                   .program = program,
                   .carriers = arena_array(scratch, Carrier, program->functions.count),
                   .indirect = flow_addressed_functions(scratch, program),
                   .is_stored = parameter == FLOW_STORED_POINTER,
                   .is_written = !function->code.count};
  Carrier *first = carrier_of(&spread, function);
  if (!spread.is_stored) first->holds[parameter] = true;
  do {
    spread.has_changed = false;
    for (int i = 0; i < spread.running.count; i++) {
      const Function *running = program->functions.items[spread.running.items[i]];
      Carrier *carrier = &spread.carriers[running->index];
      vec_each (instruction, &running->code) {
        bool gives = follow(&spread, carrier, instruction);
        int result = flow_result(instruction);
        if (result != NO_REGISTER) raise_flag(&spread, &carrier->holds[result], gives);
      }
    }
  } while (spread.has_changed && !spread.is_written);
  arena_free(scratch);
  return spread.is_written;
}

bool flow_may_write_through(const Program *program, const Function *function, int parameter) {
  Flow *flow = flow_of(program, function);
  if (!flow->writes)
    flow->writes = arena_array(program->arena, Writes, function->parameter_count + 1);
  Writes *writes = &flow->writes[parameter - FLOW_STORED_POINTER];
  if (!writes->is_known) *writes = (Writes){true, find_write(program, function, parameter)};
  return writes->is_possible;
}
