// Calls: by the callee's heap contract if it has one, and otherwise by its body.
#include "ir/flow.h"
#include "ir/pairs.h"
#include "vc/separation/establish.h"
#include "vc/separation/executor.h"

// Functions that call one another must have variants that fall together.
static void check_recursion(Executor *executor, const Function *callee, const SepOutcome *outcome,
                            Position position) {
  SepProver *prover = executor->prover;
  const Activation *root = executor->root;
  const SepClauses *pre = &sep_contract_of(executor->theory, callee)->pre;
  executor->recursive_call = position;
  vec_each (measure, &executor->recursion) {
    SepMeasure theirs = *measure;
    if (callee != root->function) theirs.term = pre->variant;
    bool is_comparable = callee == root->function || (measure->is_written && pre->variant);
    sep_measure_check(
        prover, &outcome->state, measure,
        sep_measure_value(prover, measure, &root->contract->pre.formula, &root->start),
        is_comparable ? sep_measure_value(prover, &theirs, &pre->formula, outcome) : NULL);
  }
}

// Whether each case has all the bytes of the global.
static bool is_described(const Executor *executor, const SepFormula *formula, int global) {
  FoLogic *logic = executor->prover->logic;
  vec_each (rule, &formula->cases) {
    Num rest = num(executor->program->globals.items[global].size), size;
    vec_each (atom, &rule->atoms) {
      if ((*atom)->kind > SEP_ARRAY || !integer_is_number(sep_atom_size(logic, *atom), &size))
        continue;
      SepSum offset = sep_difference(logic, NULL, sep_atom_root(*atom),
                                     executor->theory->globals.items[global]);
      if (!offset.summands.count) rest = num_subtract(rest, size);
    }
    if (!num_is(rest, 0)) return false;
  }
  return true;
}

// Whether the function, and all that it calls, only ever loads from the global.
static bool only_reads(const Program *program, const Function *function, int global) {
  const Reach *reach = flow_reach(program, function);
  vec_each (index, &reach->globals)
    vec_each (initializer, &program->globals.items[*index].initializers)
      if (initializer->value.kind == OPERAND_GLOBAL && initializer->value.index == global)
        return false;
  vec_each (index, &reach->functions)
    vec_each (instruction, &program->functions.items[*index]->code)
      for (int i = instruction->opcode == IR_LOAD; i < flow_operand_count(instruction); i++)
        if (flow_operand(instruction, i)->kind == OPERAND_GLOBAL &&
            flow_operand(instruction, i)->index == global)
          return false;
  return true;
}

// A function may use the globals that it names, and the caller may think that it owns one.
static void check_callee(Executor *executor, const SepState *state, const Function *callee,
                         Position position) {
  const SepContract *contract = sep_contract_of(executor->theory, callee);
  if (contract->may_diverge && executor->must_end)
    executor_fault(executor, state, PROPERTY_TERMINATION, position, "'%s' need not end",
                   callee->name);
  vec_each (index, &flow_reach(executor->program, callee)->globals) {
    const Global *global = &executor->program->globals.items[*index];
    if (!global->is_constant && !global_is_private(global) && callee != executor->root->function &&
        !only_reads(executor->program, callee, *index) &&
        !is_described(executor, &contract->pre.formula, *index))
      executor_fault(executor, state, PROPERTY_CONTRACTS, position,
                     "'%s' may change '%s', which its precondition does not describe", callee->name,
                     global->name);
  }
  vec_each (known, &executor->callees)
    if (*known == callee) return;
  vec_push(executor->prover->arena, &executor->callees, callee);
}

static SepOutcomes establish_precondition(Executor *executor, SepState state,
                                          const Function *callee, FoTerms arguments,
                                          Position position) {
  const SepContract *contract = sep_contract_of(executor->theory, callee);
  SepDemand demand = {.use = {&contract->pre.formula, .bindings = {contract->entry, arguments}}};
  const char *failure =
      arena_format(executor->prover->arena, "of '%s' is not established", callee->name);
  return sep_establish(executor->prover, state, &demand,
                       (SepPurpose){"the precondition", failure, position});
}

SepStates call_by_contract(Executor *executor, SepState state, const Function *callee,
                           FoTerms arguments, Position position) {
  SepProver *prover = executor->prover;
  const SepContract *contract = sep_contract_of(executor->theory, callee);
  check_callee(executor, &state, callee, position);
  SepOutcomes calls = establish_precondition(executor, state, callee, arguments, position);
  SepStates states = {0};
  vec_each (call, &calls) {
    assigns_check_call(executor, callee, call, position);
    if (executor->must_end && flow_reaches(executor->program, callee, executor->root->function))
      check_recursion(executor, callee, call, position);
    SepUse post = {&contract->post, call->bindings, call->chunks};
    SepState next = call->state;
    next.result = callee->result ? sep_any(prover, &next, "result", callee->result->scalar) : NULL;
    if (next.result) sep_bind(prover->logic, &post.bindings, contract->result, next.result);
    SepOutcomes returns = sep_produce(prover, next, post);
    vec_each (outcome, &returns) vec_push(prover->arena, &states, outcome->state);
  }
  return states;
}

static SepStates call_by_body(Region *region, SepState state, const Function *callee,
                              FoTerms arguments, Position position) {
  Executor *executor = region->executor;
  Arena *arena = executor->prover->arena;
  for (const Activation *frame = region->activation; frame; frame = frame->caller)
    if (frame->function == callee) {
      executor_fault(executor, &state, PROPERTY_CONTRACTS, position,
                     "'%s' is recursive and has no heap contract", callee->name);
      return (SepStates){0};
    }
  SepOutcomes calls = establish_precondition(executor, state, callee, arguments, position);
  SepStates states = {0};
  vec_each (call, &calls) {
    Activation activation = {callee,   sep_contract_of(executor->theory, callee),
                             *call,    state.registers,
                             position, region->activation};
    activation.start.chunks = call->state.chunks;
    Region body = {executor, .activation = &activation};
    int count = callee->registers.count;
    SepState start = call->state;
    start.registers = (FoTerms){arena_array(arena, FoTerm *, count + 1), count, count};
    start.locals = (SepAtoms){0};
    start.pc = 0;
    for (int i = 0; i < arguments.count; i++) start.registers.items[i] = arguments.items[i];
    region_run(&body, start);
    vec_each (exit, &body.exits) {
      exit->registers = state.registers, exit->locals = state.locals, exit->pc = state.pc;
      exit->has_returned = false;
      vec_push(arena, &states, *exit);
    }
  }
  return states;
}

static bool has_matching_types(const Region *region, const Instruction *call,
                               const Function *callee) {
  const Program *program = region->executor->program;
  bool matches = call->arguments.count >= callee->parameter_count &&
                 callee->registers.count >= callee->parameter_count;
  for (int i = 0; matches && i < callee->parameter_count; i++)
    matches = scalar_equal(call->arguments.items[i].type, sep_register_type(program, callee, i));
  return matches &&
         (call->result == NO_REGISTER ||
          (callee->result &&
           scalar_equal(callee->result->scalar,
                        sep_register_type(program, region->activation->function, call->result))));
}

// Why the call cannot be followed, or NULL.
static const char *find_obstacle(const Region *region, const Instruction *call,
                                 const Function *callee, bool has_heap_contract) {
  if (pair_of(region->executor->program, callee)) return "must be paired with another function";
  if (!callee->code.count && callee->intrinsic) return NULL;
  if (!callee->code.count && !has_heap_contract) return "has no body and no heap contract";
  for (int i = 0; has_heap_contract && i < callee->parameter_count; i++)
    if (callee->registers.items[i].is_object_address &&
        !register_is_result(&callee->registers.items[i]))
      return "takes a struct by value, which a contract with data cannot pass";
  return has_matching_types(region, call, callee) ? NULL
                                                  : "is called with types other than its own";
}

// A function that assigns nothing needs no memory, as far as its caller can tell.
static bool is_called_by_contract(const Executor *executor, const Function *callee) {
  if (!annotation_has_contract(callee)) return false;
  const SepContract *contract = sep_contract_of(executor->theory, callee);
  return contract->is_spatial || callee == executor->root->function ||
         (!callee->code.count && contract->assigns && !contract->assigns->locations.count);
}

void step_call(Region *region, SepState state, const Instruction *call) {
  Executor *executor = region->executor;
  Position position = region_position(region, call);
  if (call->a.kind != OPERAND_FUNCTION) {
    executor_fault(executor, &state, PROPERTY_CONTRACTS, position,
                   "a call through a pointer is not supported under a heap contract");
    return;
  }
  const Function *callee = executor->program->functions.items[call->a.index];
  bool has_heap_contract = is_called_by_contract(executor, callee);
  const char *obstacle = find_obstacle(region, call, callee, has_heap_contract);
  if (obstacle) {
    executor_fault(executor, &state, PROPERTY_CONTRACTS, position, "'%s' %s", callee->name,
                   obstacle);
    return;
  }
  if (!callee->code.count && callee->intrinsic) {
    step_intrinsic(region, state, call, callee->intrinsic);
    return;
  }
  FoTerms arguments = {0};
  for (int i = 0; i < callee->parameter_count; i++)
    vec_push(executor->prover->arena, &arguments,
             operand_value(region, &state, call, &call->arguments.items[i]));
  SepStates states = has_heap_contract
                         ? call_by_contract(executor, state, callee, arguments, position)
                         : call_by_body(region, state, callee, arguments, position);
  vec_each (next, &states) step_finish(region, *next, call, next->result);
}
