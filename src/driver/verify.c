#include "driver/verify.h"

#include "entail/prove.h"
#include "report/describe_model.h"
#include "shape/open_loops.h"

enum { CHECKING_STEPS = 5000000, GUESSING_STEPS = 5000000 };

static Ruling judge(Arena *arena, const Task *task, const Guesses *guesses) {
  Budget budget = {CHECKING_STEPS};
  Advisor advisor = prover_advisor(prover_new(arena, &budget));
  return specified_judge(arena, task, guesses, &advisor, &budget);
}

static Ruling judge_with_guesses(Arena *arena, const Task *task) {
  Budget budget = {GUESSING_STEPS};
  Advisor advisor = prover_advisor(prover_new(arena, &budget));
  const Assertion *invariants = open_loops_guess(arena, task, &advisor, &budget);
  if (!invariants) return judge(arena, task, NULL);
  Ruling ruling = judge(arena, task, &(Guesses){.invariants = invariants});
  if (ruling.judgement.verdict == VERDICT_UNKNOWN) {
    Ruling unrolled = judge(arena, task, NULL);
    if (unrolled.judgement.verdict != VERDICT_UNKNOWN) return unrolled;
  }
  for (int i = 0; i < ruling.judgement.loops.count; i++)
    if (ruling.judgement.verdict == VERDICT_PROVED &&
        !task->function->specification->loops.items[i].invariant.formula)
      ruling.judgement.loops.items[i].invariant = invariants[i].text;
  return ruling;
}

Judgement verify_function(Arena *arena, const Program *program, const Function *function,
                          Properties properties) {
  Task task = {machine_new(arena, program), function, properties, false};
  Ruling ruling = function->specification->vocabulary ? judge_with_guesses(arena, &task)
                                                      : judge(arena, &task, NULL);
  describe_models(arena, &ruling);
  return ruling.judgement;
}
