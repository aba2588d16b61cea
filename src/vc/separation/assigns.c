// `assigns`: each write must go to what the clause lists, or to memory that the call itself made.
#include "ir/flow.h"
#include "vc/separation/bytes.h"
#include "vc/separation/executor.h"
#include "vc/separation/read.h"

// With the values that memory held when the precondition was met. NULL if it did not describe them.
static FoTerm *value_at(SepProver *prover, const SepState *state, const SepOutcome *start,
                        FoTerm *term) {
  SepView view = {prover->logic, state->aliases, .now = start->chunks};
  FoTerm *in_range;
  term = sep_resolve(&view, sep_substitute(prover->logic, term, start->bindings), &in_range);
  return term && sep_proves(prover, state, in_range) ? term : NULL;
}

static bool is_permitted(Executor *executor, const SepState *state, SepRange written) {
  SepProver *prover = executor->prover;
  FoLogic *logic = prover->logic;
  FoTerm *any = sep_at_most(logic, written.size, integer_number(logic, num(0)));
  vec_each (block, &executor->new_blocks)
    any = fo_binary(logic, FO_OR, any,
                    sep_is_within(logic, written.start, written.size, block->start, block->size));
  vec_each (range, &executor->root->contract->assigned) {
    FoTerm *start = value_at(prover, state, &executor->root->start, range->start),
           *size = value_at(prover, state, &executor->root->start, range->size);
    if (start && size)
      any = fo_binary(logic, FO_OR, any,
                      sep_is_within(logic, written.start, written.size, start, size));
  }
  return sep_insists(prover, state, any);
}

static const AcslClause *clause_to_check(const Executor *executor) {
  return properties_have(executor->properties, PROPERTY_CONTRACTS)
             ? executor->root->contract->assigns
             : NULL;
}

void assigns_check_write(Executor *executor, const SepState *state, SepRange written,
                         Position position) {
  const AcslClause *clause = clause_to_check(executor);
  if (clause && !is_permitted(executor, state, written))
    executor_fault(executor, state, PROPERTY_CONTRACTS, position, "this may write outside '%s'",
                   clause->text);
}

// A callee can then only be given what this call made, and only the library's state is not given.
static bool has_nothing_to_lose(const Executor *executor, const Function *callee) {
  const Program *program = executor->program;
  const Activation *root = executor->root;
  vec_each (index, &flow_reach(program, callee)->globals)
    if (global_is_private(&program->globals.items[*index])) return false;
  return !root->contract->pre.formula.cases.items[root->start.index].atoms.count;
}

void assigns_check_call(Executor *executor, const Function *callee, const SepOutcome *call,
                        Position position) {
  const AcslClause *clause = clause_to_check(executor);
  const SepContract *contract = sep_contract_of(executor->theory, callee);
  if (!clause || has_nothing_to_lose(executor, callee) ||
      flow_writes_nothing(executor->program, callee))
    return;
  bool holds = contract->assigns;
  vec_each (range, &contract->assigned) {
    SepRange written = {value_at(executor->prover, &call->state, call, range->start),
                        value_at(executor->prover, &call->state, call, range->size)};
    holds = holds && written.start && written.size && is_permitted(executor, &call->state, written);
  }
  if (!holds)
    executor_fault(executor, &call->state, PROPERTY_CONTRACTS, position,
                   "'%s' may write outside '%s'", callee->name, clause->text);
}
