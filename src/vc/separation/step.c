// The main loop of symbolic execution, and the instructions on registers.
#include "ir/flow.h"
#include "vc/separation/access.h"
#include "vc/separation/establish.h"
#include "vc/separation/executor.h"

void executor_fault(Executor *executor, const SepState *state, Property property, Position position,
                    const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(executor->prover->arena, format, arguments);
  va_end(arguments);
  sep_fail_if_reached(executor->prover, state,
                      (SepFailure){property, position, .message = message});
}

Position region_position(const Region *region, const Instruction *instruction) {
  const Activation *activation = region->activation;
  if (activation->function->is_model) return activation->call;
  return instruction->position.file ? instruction->position : activation->function->position;
}

static void refuse(Region *region, const SepState *state, const Instruction *instruction,
                   const char *what) {
  executor_fault(region->executor, state, PROPERTY_CONTRACTS, region_position(region, instruction),
                 "%s is not supported under a heap contract", what);
}

FoTerm *operand_value(const Region *region, const SepState *state, const Instruction *instruction,
                      const Operand *operand) {
  Executor *executor = region->executor;
  FoLogic *logic = executor->prover->logic;
  Position position = region_position(region, instruction);
  if (operand->kind == OPERAND_REGISTER) {
    if (state->registers.items[operand->index]) return state->registers.items[operand->index];
    const char *name = region->activation->function->registers.items[operand->index].name;
    executor_fault(executor, state, PROPERTY_INITIALIZATION, position,
                   "'%s' may be used before it is initialised", name ? name : "a value");
  } else if (operand->kind == OPERAND_GLOBAL && operand->type.kind == SCALAR_POINTER) {
    return sep_add(logic, executor->theory->globals.items[operand->index],
                   integer_number(logic, operand->value));
  } else if (operand->kind != OPERAND_CONSTANT ||
             (operand->type.kind == SCALAR_POINTER && !num_is(operand->value, 0))) {
    executor_fault(executor, state, PROPERTY_CONTRACTS, position,
                   "this kind of address is not supported under a heap contract");
  }
  return integer_number(logic, operand->value);
}

void register_set(const Executor *executor, SepState *state, int index, FoTerm *value) {
  vec_unshare(executor->prover->arena, &state->registers);
  state->registers.items[index] = value;
}

void step_finish(Region *region, SepState state, const Instruction *instruction, FoTerm *result) {
  if (flow_result(instruction) != NO_REGISTER)
    register_set(region->executor, &state, instruction->result, result);
  state.pc++;
  vec_push(region->executor->prover->arena, &region->pending, state);
}

static bool formula_mentions(const SepFormula *formula, const FoTerm *variable) {
  vec_each (rule, &formula->cases) {
    vec_each (claim, &rule->claims)
      if (fo_mentions(claim->formula, variable)) return true;
    vec_each (atom, &rule->atoms)
      vec_each (term, &(*atom)->terms)
        if (fo_mentions(*term, variable)) return true;
  }
  return false;
}

SepUse use_in_state(const Executor *executor, const Activation *activation, const SepState *state,
                    const SepFormula *formula, Position position) {
  SepProver *prover = executor->prover;
  SepUse use = {formula, activation->start.bindings, activation->start.chunks};
  for (int i = 0; i < state->registers.count; i++) {
    FoTerm *variable = activation->contract->current.items[i], *value = state->registers.items[i];
    if (!value && formula_mentions(formula, variable))
      sep_fail_if_reached(
          prover, state,
          (SepFailure){PROPERTY_CONTRACTS, position,
                       .message = arena_format(prover->arena, "'%s' may have no value here",
                                               variable->text)});
    sep_bind(prover->logic, &use.bindings, variable,
             value ? value : sep_fresh(prover->logic, variable));
  }
  return use;
}

// Pointers have an order and a distance only within one object.
static void check_one_object(Region *region, const SepState *state, const Instruction *instruction,
                             FoTerm *a, FoTerm *b) {
  SepProver *prover = region->executor->prover;
  if (!sep_coincide(prover, state, a, b) && !sep_share_object(prover, state, a, b) &&
      !sep_knows(prover, state, sep_equal(prover->logic, a, b)))
    executor_fault(region->executor, state, PROPERTY_MEMORY, region_position(region, instruction),
                   "these pointers may not lie in one object that the function owns");
}

static FoTerm *comparison(Region *region, const SepState *state, const Instruction *instruction,
                          FoTerm *a, FoTerm *b) {
  if (instruction->a.type.kind == SCALAR_FLOAT)
    refuse(region, state, instruction, "floating-point arithmetic");
  if (instruction->a.type.kind == SCALAR_POINTER && instruction->relation >= RELATION_LT)
    check_one_object(region, state, instruction, a, b);
  return integer_relate(region->executor->prover->logic, instruction->relation, a, b);
}

static void note_comparison(Region *region, const SepState *state, const Instruction *branch,
                            FoTerm *a, FoTerm *b, bool holds) {
  FoLogic *logic = region->executor->prover->logic;
  if (!region->loop) return;
  FoTerm *gap = sep_sum_term(logic, sep_difference(logic, state->aliases, b, a));
  bool is_ordered = branch->relation >= RELATION_LT;
  int slack = is_ordered && holds == (branch->relation == RELATION_LE);
  if (holds || !is_ordered)
    vec_push(logic->arena, &region->comparisons, sep_shift(logic, gap, slack));
  if (!holds || !is_ordered)
    vec_push(logic->arena, &region->comparisons,
             sep_shift(logic, sep_scale(logic, gap, num(-1)), slack));
}

static void step_branch(Region *region, SepState state, const Instruction *branch) {
  SepProver *prover = region->executor->prover;
  FoTerm *a = operand_value(region, &state, branch, &branch->a);
  FoTerm *b = operand_value(region, &state, branch, &branch->b);
  FoTerm *sides[2] = {comparison(region, &state, branch, a, b)};
  sides[1] = fo_not(prover->logic, sides[0]);
  bool is_forced = false;
  for (int side = 1; side >= 0; side--) {
    if (!is_forced && sep_knows(prover, &state, sides[!side])) {
      is_forced = true;
      continue;
    }
    SepState next = state;
    note_comparison(region, &state, branch, a, b, !side);
    sep_assume(prover, &next, sides[side]);
    Num number;
    if (branch->a.type.kind == SCALAR_POINTER) {
      sep_unfold_decided(prover, &next, a);
      if (!integer_is_number(b, &number)) sep_unfold_decided(prover, &next, b);
    }
    next.pc = branch->targets[side];
    vec_push(prover->arena, &region->pending, next);
  }
}

// The result over all integers, if that is a sum; or else NULL.
static FoTerm *exact_result(FoLogic *logic, const Instruction *instruction, FoTerm *a, FoTerm *b) {
  Num factor;
  switch (instruction->opcode) {
  case IR_CONVERT: return a;
  case IR_ADD: return sep_add(logic, a, b);
  case IR_SUBTRACT: return sep_subtract(logic, a, b);
  case IR_MULTIPLY:
    if (integer_is_number(a, &factor)) return sep_scale(logic, b, factor);
    return integer_is_number(b, &factor) ? sep_scale(logic, a, factor) : NULL;
  default: return NULL;
  }
}

static FoTerm *compute(Region *region, SepState *state, const Instruction *instruction) {
  Executor *executor = region->executor;
  SepProver *prover = executor->prover;
  FoLogic *logic = prover->logic;
  FoTerm *a = operand_value(region, state, instruction, &instruction->a);
  FoTerm *b = instruction->b.kind ? operand_value(region, state, instruction, &instruction->b) : a;
  ScalarKind from = instruction->a.type.kind, to = instruction->type.kind;
  bool is_conversion = instruction->opcode == IR_CONVERT;
  if (is_conversion && from == SCALAR_POINTER && to == SCALAR_POINTER) return a;
  if (from >= SCALAR_POINTER || to >= SCALAR_POINTER) {
    refuse(region, state, instruction,
           from == SCALAR_FLOAT || to == SCALAR_FLOAT ? "floating-point arithmetic"
                                                      : "a cast between a pointer and a number");
    return a;
  }
  FoTerm *exact = exact_result(logic, instruction, a, b);
  if (exact && sep_knows(prover, state, sep_in_range(logic, instruction->type, exact)))
    return exact;
  IntegerResult result = integer_operation(executor->theory->integers, instruction, a, b);
  if (properties_have(executor->properties, PROPERTY_ARITHMETIC) &&
      !sep_insists(prover, state, result.safe))
    executor_fault(executor, state, PROPERTY_ARITHMETIC, region_position(region, instruction), "%s",
                   result.fault);
  sep_assume(prover, state, result.safe);
  FoTerm *value = sep_any(prover, state, NULL, instruction->type);
  sep_assume(prover, state, sep_equal(logic, value, result.value));
  return value;
}

static void step_offset(Region *region, SepState state, const Instruction *instruction) {
  FoLogic *logic = region->executor->prover->logic;
  FoTerm *pointer = operand_value(region, &state, instruction, &instruction->a);
  FoTerm *count = operand_value(region, &state, instruction, &instruction->b);
  FoTerm *moved = sep_add(logic, pointer, sep_scale(logic, count, num(instruction->offset)));
  SepProver *prover = region->executor->prover;
  if (step_reopen(region, state, moved, false)) return;
  if (!sep_coincide(prover, &state, pointer, moved) &&
      !executor_global_at(region->executor, &state, moved, 0) &&
      !sep_share_object(prover, &state, moved, moved) &&
      !sep_knows(prover, &state, sep_equal(logic, pointer, moved))) {
    if (!step_reopen(region, state, moved, true))
      executor_fault(region->executor, &state, PROPERTY_MEMORY,
                     region_position(region, instruction),
                     "this address may lie outside the memory that the function owns");
    return;
  }
  step_finish(region, state, instruction, moved);
}

static void step_assertion(Region *region, SepState state, const Instruction *instruction,
                           const AcslPoint *point) {
  Executor *executor = region->executor;
  const SepClauses *clauses = &region->activation->contract->points[instruction->offset - 1];
  SepDemand demand = {.use = use_in_state(executor, region->activation, &state, &clauses->formula,
                                          point->position)};
  SepPurpose purpose = {"the assertion", "is not proved", point->position};
  SepOutcomes outcomes = sep_establish(executor->prover, state, &demand, purpose);
  vec_each (outcome, &outcomes) {
    SepUse again = {demand.use.formula, outcome->bindings, demand.use.old};
    SepState next = sep_produce_case(executor->prover, outcome->state, again, outcome->index).state;
    step_finish(region, next, instruction, NULL);
  }
}

static const Loop *loop_at(const Region *region, int pc) {
  const Function *function = region->activation->function;
  return flow_loop_end(region->executor->program, function, pc) < 0 ? NULL
                                                                    : flow_loop_at(function, pc);
}

// The invariant of a loop that never goes round is an assertion.
static void step_jump(Region *region, SepState state, const Instruction *jump) {
  const AcslPoint *point = annotation_point(region->activation->function, jump);
  if (point && point->clauses.count && !loop_at(region, state.pc)) {
    step_assertion(region, state, jump, point);
    return;
  }
  state.pc = jump->targets[0];
  vec_push(region->executor->prover->arena, &region->pending, state);
}

static void step_return(Region *region, SepState state, const Instruction *instruction) {
  while (state.locals.count)
    if (!step_release(region, &state, instruction, NULL)) return;
  state.result =
      instruction->a.kind ? operand_value(region, &state, instruction, &instruction->a) : NULL;
  const Layout *result = region->activation->function->result;
  if (state.result && (!result || !scalar_equal(result->scalar, instruction->a.type)))
    refuse(region, &state, instruction, "a result of another type than the function's");
  state.has_returned = true;
  vec_push(region->executor->prover->arena, &region->exits, state);
}

static void step(Region *region, SepState state) {
  FoLogic *logic = region->executor->prover->logic;
  const Instruction *instruction = &region->activation->function->code.items[state.pc];
  const Operand *a = &instruction->a, *b = &instruction->b;
  FoTerm *result = NULL, *other;
  switch (instruction->opcode) {
  case IR_UNDEFINED:
  case IR_FORGET: break;
  case IR_MOVE:
    result = a->kind == OPERAND_REGISTER ? state.registers.items[a->index]
                                         : operand_value(region, &state, instruction, a);
    break;
  case IR_COMPARE:
    result = comparison(region, &state, instruction, operand_value(region, &state, instruction, a),
                        operand_value(region, &state, instruction, b));
    result = integer_of_truth(logic, result);
    break;
  case IR_DIFFERENCE:
    result = operand_value(region, &state, instruction, a);
    other = operand_value(region, &state, instruction, b);
    check_one_object(region, &state, instruction, result, other);
    result = sep_subtract(logic, result, other);
    if (!sep_proves(region->executor->prover, &state,
                    sep_in_range(logic, instruction->type, result)))
      refuse(region, &state, instruction, "a distance that does not fit its type");
    break;
  case IR_INDEX:
    other = sep_shift(logic, operand_value(region, &state, instruction, b),
                      instruction->relation == RELATION_LE);
    if (!sep_insists(region->executor->prover, &state,
                     sep_is_index(logic, operand_value(region, &state, instruction, a), other)))
      executor_fault(region->executor, &state, PROPERTY_MEMORY,
                     region_position(region, instruction), "this index may be out of bounds");
    break;
  case IR_OFFSET: step_offset(region, state, instruction); return;
  case IR_LOAD:
    if (instruction->is_trace) break;
    step_memory(region, state, instruction);
    return;
  case IR_STORE:
  case IR_COPY:
  case IR_FILL:
  case IR_LOCAL:
  case IR_RELEASE: step_memory(region, state, instruction); return;
  case IR_CALL: step_call(region, state, instruction); return;
  case IR_JUMP: step_jump(region, state, instruction); return;
  case IR_BRANCH: step_branch(region, state, instruction); return;
  case IR_RETURN: step_return(region, state, instruction); return;
  case IR_TAKE:
  case IR_GIVE:
  case IR_UNMODELLED: refuse(region, &state, instruction, instruction->text); return;
  default: result = compute(region, &state, instruction);
  }
  step_finish(region, state, instruction, result);
}

static void advance(Region *region, SepState state) {
  Executor *executor = region->executor;
  Arena *arena = executor->prover->arena;
  const Function *function = region->activation->function;
  if (!budget_spend(&executor->steps, 1))
    sep_fail(executor->prover, (SepFailure){PROPERTY_CONTRACTS, executor->root->function->position,
                                            .message = "the function has too many paths"});
  if (state.has_returned ||
      (region->loop && !flow_is_in_loop(executor->program, function, region->loop, state.pc))) {
    vec_push(arena, &region->exits, state);
  } else if (region->loop && state.pc == region->loop->head) {
    vec_push(arena, &region->rounds, state);
  } else if (loop_at(region, state.pc)) {
    SepStates exits = loop_run(executor, region->activation, loop_at(region, state.pc), state);
    vec_each (exit, &exits) vec_push(arena, &region->pending, *exit);
  } else {
    step(region, state);
  }
}

void region_run(Region *region, SepState start) {
  if (region->loop) step(region, start);
  else advance(region, start);
  while (region->pending.count) advance(region, region->pending.items[--region->pending.count]);
}
