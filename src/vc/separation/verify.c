#include "vc/separation/verify.h"

#include "ir/flow.h"
#include "vc/separation/establish.h"
#include "vc/separation/executor.h"
#include "vc/separation/lemma.h"

enum { MOST_QUESTIONS = 20000, MOST_STEPS = 20000 };

static void check_return(Executor *executor, const SepState *end) {
  SepProver *prover = executor->prover;
  const Activation *root = executor->root;
  const Instruction *instruction = &root->function->code.items[end->pc];
  Position position = instruction->position.file ? instruction->position : root->function->position;
  SepDemand demand = {{&root->contract->post, root->start.bindings, root->start.chunks},
                      properties_have(executor->properties, PROPERTY_LEAKS),
                      .is_reachable = true};
  if (root->function->result && !end->result)
    executor_fault(executor, end, PROPERTY_INITIALIZATION, position,
                   "no value may be returned here");
  sep_bind(prover->logic, &demand.use.bindings, root->contract->result,
           end->result ? end->result : sep_fresh(prover->logic, root->contract->result));
  sep_establish(prover, *end, &demand,
                (SepPurpose){"the postcondition", "is not proved", position});
}

static void check_recursion_ends(Executor *executor, SepReport *report) {
  if (!executor->recursive_call.file) return;
  const SepOrigin *written = executor->root->contract->pre.variant_origin;
  report->recursion = sep_measures_reason(executor->recursion);
  if (report->recursion) return;
  Arena *arena = executor->prover->arena;
  sep_fail(executor->prover,
           written ? (SepFailure){PROPERTY_TERMINATION, written->position,
                                  arena_format(arena,
                                               "the variant '%s' may not fall, or may be negative",
                                               written->text),
                                  NULL}
                   : (SepFailure){PROPERTY_TERMINATION, executor->recursive_call,
                                  executor->has_restarted
                                      ? "no measure was found that falls on each round of this loop"
                                      : "no measure was found that falls at each recursive call",
                                  NULL});
}

static SepOutcomes enter(Executor *executor, const Activation *root) {
  SepProver *prover = executor->prover;
  const Function *function = root->function;
  int count = function->registers.count;
  SepState start = {.registers = {arena_array(prover->arena, FoTerm *, count + 1), count, count}};
  SepUse use = {.formula = &root->contract->pre.formula};
  for (int i = 0; i < function->parameter_count; i++) {
    start.registers.items[i] = sep_any(prover, &start, function->registers.items[i].name,
                                       sep_register_type(executor->program, function, i));
    sep_bind(prover->logic, &use.bindings, root->contract->entry.items[i],
             start.registers.items[i]);
  }
  return sep_produce(prover, start, use);
}

static void execute(Executor *executor, Activation *root, SepReport *report) {
  SepProver *prover = executor->prover;
  executor->recursion = sep_measures_of(executor->theory->lists, &root->contract->pre);
  SepOutcomes starts = enter(executor, root);
  report->is_vacuous = true;
  vec_each (start, &starts) {
    report->is_vacuous =
        report->is_vacuous && sep_proves(prover, &start->state, prover->logic->falsity);
    root->start = *start;
    sep_establish(prover, start->state,
                  &(SepDemand){.use = {&root->contract->coverage, .bindings = start->bindings}},
                  (SepPurpose){"the clause", "is not proved", root->function->position});
    Region body = {executor, .activation = root};
    region_run(&body, start->state);
    vec_each (end, &body.exits) check_return(executor, end);
  }
  check_recursion_ends(executor, report);
}

static bool attempt(Executor *executor, Activation *root, SepReport *report) {
  jmp_buf exit;
  executor->prover->exit = &exit;
  if (setjmp(exit)) return false;
  execute(executor, root, report);
  return true;
}

// The first way takes loops as they are, or for calls. The second infers invariants instead.
static SepReport verify(SepTheory *theory, SepProver prover, const Function *function,
                        SepOptions options, bool is_first, bool *has_restarted) {
  Activation root = {function, .contract = sep_contract_of(theory, function)};
  Executor executor = {&prover,
                       theory,
                       theory->program,
                       options.properties,
                       &root,
                       .must_end = properties_have(options.properties, PROPERTY_TERMINATION) &&
                                   !root.contract->may_diverge,
                       .effort = {options.infers, options.infers && !is_first,
                                  options.infers && is_first && annotation_has_contract(function)},
                       .loops = arena_array(prover.arena, SepLoop, function->loops.count + 1),
                       .steps = {MOST_STEPS}};
  SepReport report = {.infers_data = !is_first, .loops = executor.loops};
  report.is_proved = attempt(&executor, &root, &report);
  report.failure = prover.failure;
  report.could_try_harder = prover.could_try_harder;
  vec_each (callee, &executor.callees)
    if (*callee != function) vec_push(prover.arena, &report.callees, *callee);
  *has_restarted = executor.has_restarted;
  if (!*has_restarted) return report;
  for (int i = 0; i < function->loops.count; i++)
    if (!report.loops[i].reason) report.loops[i].reason = report.recursion;
  if (!flow_is_recursive(theory->program, function)) report.recursion = NULL;
  return report;
}

static bool has_loop_within(const Program *program, const Function *function) {
  vec_each (index, &flow_reach(program, function)->functions) {
    const Function *other = program->functions.items[*index];
    if (other->loops.count && (other == function || !annotation_has_contract(other))) return true;
  }
  return false;
}

SepReport sep_verify(SepTheory *theory, ProveAxioms axioms, const Function *function,
                     SepOptions options) {
  const Program *program = theory->program;
  SepProver prover = {theory->logic,
                      theory->logic->arena,
                      theory->solvers,
                      axioms,
                      scalar_max((Scalar){SCALAR_SIGNED, (uint8_t)program->pointer_bits}),
                      &theory->shapes,
                      .budget = {MOST_QUESTIONS}};
  const SepContract *contract = sep_contract_of(theory, function);
  // Its callers may read such a contract in another model of pointers.
  if (!contract->is_spatial && contract->uses_addresses)
    reject(theory->rejection, function->position,
           "a contract on addresses must be a heap contract here; add 'emp'");
  for (int i = 0; contract->assigns && i < function->annotations->contract.count; i++)
    if (function->annotations->contract.items[i].has_sources)
      reject(theory->rejection, function->annotations->contract.items[i].position,
             "'\\from' is not supported");
  vec_each (instruction, &function->code)
    if (instruction->opcode == IR_CALL && instruction->a.kind == OPERAND_FUNCTION)
      sep_contract_of(theory, program->functions.items[instruction->a.index]);
  sep_derive_lemmas(&prover, theory);
  prover.tries_hard = options.tries_hard;
  prover.could_try_harder = false;
  bool has_restarted, unused;
  if (options.tries_hard)
    return verify(theory, prover, function, options, !options.infers_data, &unused);
  SepReport first = verify(theory, prover, function, options, true, &has_restarted);
  if (first.is_proved || !options.infers || !has_loop_within(program, function)) return first;
  SepReport second = verify(theory, prover, function, options, false, &unused);
  return second.is_proved || !has_restarted ? second : first;
}
