#include "kernel/contract.h"

enum { MOST_FAILURES = 3 };

struct ContractProgress {
  const CUnit *unit;
  const Function *function;
  const char **proofs; // of each obligation: the text of the alternative that held, or NULL
};

static bool holds(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms, const ProveGoal *goal,
                  bool is_brief, const char **values) {
  return is_brief ? prove_briefly(logic, solvers, axioms, goal)
                  : prove_goal(logic, solvers, axioms, goal, values);
}

static bool all_hold(FoLogic *logic, ProveSolvers *solvers, ProveAxioms axioms,
                     const Alternative *alternative, bool is_brief, const char **values) {
  vec_each (goal, &alternative->goals)
    if (!holds(logic, solvers, axioms, goal, is_brief, values)) return false;
  return true;
}

void contract_admit_definitions(ProveSolvers *solvers, CTheory *theory) {
  vec_each (item, &theory->items)
    vec_each (measure, &item->measures)
      if (item->pending &&
          all_hold(theory->logic, solvers, (ProveAxioms){0}, measure, true, NULL)) {
        item->symbol->definition = item->pending;
        item->pending = NULL;
      }
}

ContractProgress *contract_progress_new(const CUnit *unit, const Function *function) {
  Arena *arena = unit->theory->logic->arena;
  ContractProgress progress = {unit, function,
                               arena_array(arena, const char *, unit->obligations.count)};
  return arena_copy(arena, &progress, sizeof progress);
}

// Of several alternatives, only the first is worth long attempts.
static const char *prove_obligation(ProveSolvers *solvers, const CUnit *unit,
                                    const Obligation *obligation, bool is_brief,
                                    const char **values) {
  FoLogic *logic = unit->theory->logic;
  ProveAxioms axioms = unit->axioms;
  axioms.count -= obligation->hidden_axioms;
  if (obligation->goal.formula)
    return holds(logic, solvers, axioms, &obligation->goal, is_brief, values) ? "" : NULL;
  const Alternatives *alternatives = &obligation->alternatives;
  vec_each (alternative, alternatives)
    if ((is_brief || alternatives->count > 1) &&
        all_hold(logic, solvers, axioms, alternative, true, NULL))
      return alternative->text;
  if (is_brief || !alternatives->count) return NULL;
  return all_hold(logic, solvers, axioms, alternatives->items, false, values)
             ? alternatives->items->text
             : NULL;
}

static void add_reason(Arena *arena, Judgement *judgement, const Obligation *obligation,
                       const char *message, const char *values) {
  vec_push(
      arena, &judgement->findings,
      (Finding){obligation->property, obligation->goal.position, .message = message,
                .detail = values ? arena_format(arena, "a prover suggests %s", values) : NULL});
}

// A loop's measure rests on its invariants, so a loop is proved only with its function.
static void describe_loops(const CUnit *unit, Judgement *judgement) {
  Arena *arena = unit->theory->logic->arena;
  const Function *function = judgement->function;
  vec_each (loop, &function->loops)
    vec_push(arena, &judgement->loops,
             (LoopVerdict){loop->position,
                           unit->proves_ending ? judgement->verdict : VERDICT_UNKNOWN,
                           .may_go_on = function->code.items[loop->head].is_forever});
}

static void describe_endings(const ContractProgress *progress, Judgement *judgement) {
  const CUnit *unit = progress->unit;
  const Function *function = progress->function;
  bool is_proved = judgement->verdict == VERDICT_PROVED;
  describe_loops(unit, judgement);
  for (int i = 0; is_proved && i < unit->obligations.count; i++) {
    const Obligation *obligation = &unit->obligations.items[i];
    if (obligation->is_recursion) judgement->recursion = progress->proofs[i];
    if (obligation->loop && unit->proves_ending)
      judgement->loops.items[obligation->loop - function->loops.items].reason = progress->proofs[i];
  }
}

Judgement contract_prove_unit(ProveSolvers *solvers, ContractProgress *progress, bool is_brief) {
  const CUnit *unit = progress->unit;
  Arena *arena = unit->theory->logic->arena;
  Judgement judgement = {.function = progress->function};
  if (unit->error.message)
    vec_push(arena, &judgement.findings,
             (Finding){PROPERTY_CONTRACTS, unit->error.position, .message = unit->error.message});
  for (int i = 0; !unit->error.message && i < unit->obligations.count; i++) {
    const Obligation *obligation = &unit->obligations.items[i];
    if (progress->proofs[i]) continue;
    if (judgement.findings.count == MOST_FAILURES) {
      add_reason(arena, &judgement, obligation, "this goal and those after it were not tried",
                 NULL);
      break;
    }
    const char *values = NULL;
    progress->proofs[i] = prove_obligation(solvers, unit, obligation, is_brief, &values);
    if (progress->proofs[i]) continue;
    add_reason(arena, &judgement, obligation, obligation->goal.failure, values);
    if (is_brief) break;
  }
  if (!judgement.findings.count) judgement.verdict = VERDICT_PROVED;
  describe_endings(progress, &judgement);
  return judgement;
}

Judgement contract_judge_helper(const ContractProgress *progress, const Function *helper) {
  const CUnit *unit = progress->unit;
  bool is_proved = false;
  vec_each (entered, &unit->entered) is_proved |= *entered == helper && !unit->error.message;
  for (int i = 0; i < unit->obligations.count; i++) is_proved &= progress->proofs[i] != NULL;
  Judgement judgement = {helper, .verdict = is_proved ? VERDICT_PROVED : VERDICT_UNKNOWN};
  describe_loops(unit, &judgement);
  return judgement;
}
