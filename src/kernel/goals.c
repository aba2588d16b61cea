#include "kernel/goals.h"

enum { MOST_FAILURES = 3 };

static void add_reason(Arena *arena, Judgement *judgement, Position position, const char *message,
                       const char *values) {
  const char *detail = values ? arena_format(arena, "a prover suggests %s", values) : NULL;
  vec_push(arena, &judgement->findings,
           (Finding){PROPERTY_CONTRACTS, position, .message = message, .detail = detail});
}

// The same goal may come once for each path to it.
static bool has_failed(const Judgement *judgement, const ProveGoal *goal) {
  vec_each (finding, &judgement->findings)
    if (finding->message == goal->failure && finding->position.line == goal->position.line &&
        finding->position.column == goal->position.column)
      return true;
  return false;
}

static void note_contradictions(FoLogic *logic, ProveSolvers *solvers, const VcUnit *unit,
                                Judgement *judgement) {
  if (unit->assumed && prove_is_contradictory(logic, solvers, unit->axioms, unit->assumed))
    vec_push(logic->arena, &judgement->notes, "the axioms before it are contradictory");
  else if (unit->start && prove_is_contradictory(logic, solvers, unit->axioms, unit->start))
    vec_push(logic->arena, &judgement->notes, "its precondition contradicts itself or the axioms");
}

Judgement goals_judge(FoLogic *logic, ProveSolvers *solvers, VcUnit *unit,
                      const Function *function) {
  Judgement judgement = {.function = function, .verdict = VERDICT_PROVED};
  if (!unit->goals.count && !unit->assumed) return judgement;
  const char *reason = prove_begin(solvers, unit->position.file, unit->name);
  if (reason) add_reason(logic->arena, &judgement, unit->position, reason, NULL);
  for (int i = 0; !reason && i < unit->goals.count; i++) {
    const ProveGoal *goal = &unit->goals.items[i];
    if (has_failed(&judgement, goal)) continue;
    if (judgement.findings.count == MOST_FAILURES) {
      add_reason(logic->arena, &judgement, goal->position,
                 "this goal and those after it were not tried", NULL);
      break;
    }
    const char *values = NULL;
    if (prove_goal(logic, solvers, unit->axioms, goal, &values)) continue;
    add_reason(logic->arena, &judgement, goal->position, goal->failure, values);
    prove_hurry(solvers);
  }
  if (judgement.findings.count) judgement.verdict = VERDICT_UNKNOWN;
  Ints sources = prove_sources(solvers);
  vec_each (source, &sources) vec_push(logic->arena, &unit->needs, *source);
  if (!reason) note_contradictions(logic, solvers, unit, &judgement);
  prove_end(solvers);
  return judgement;
}
