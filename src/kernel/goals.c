#include "kernel/goals.h"

enum { MOST_FAILURES = 3 };

static void add_reason(Arena *arena, Judgement *judgement, Position position, const char *message) {
  vec_push(arena, &judgement->findings,
           (Finding){PROPERTY_CONTRACTS, position, .message = message});
}

Judgement goals_judge(FoLogic *logic, const VcUnit *unit, const Function *function) {
  Judgement judgement = {.function = function};
  const char *reason = NULL;
  ProveSolvers *solvers = unit->goals.count ? prove_solvers_new(logic->arena, &reason) : NULL;
  if (reason) add_reason(logic->arena, &judgement, unit->position, reason);
  for (int i = 0; solvers && i < unit->goals.count; i++) {
    const ProveGoal *goal = &unit->goals.items[i];
    if (judgement.findings.count == MOST_FAILURES) {
      add_reason(logic->arena, &judgement, goal->position,
                 "this goal and those after it were not tried");
      break;
    }
    if (!prove_goal(logic, solvers, unit->axioms, goal))
      add_reason(logic->arena, &judgement, goal->position, goal->failure);
  }
  if (!judgement.findings.count) judgement.verdict = VERDICT_PROVED;
  if (solvers && unit->start && prove_is_contradictory(logic, solvers, unit->axioms, unit->start))
    vec_push(logic->arena, &judgement.notes, "its precondition contradicts itself or the axioms");
  if (solvers) prove_solvers_free(solvers);
  return judgement;
}
