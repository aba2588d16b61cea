#include "driver/verify.h"

#include "entail/prove.h"
#include "kernel/judge.h"
#include "report/describe_model.h"
#include "shape/open_loops.h"

enum { CHECKING_STEPS = 3000000, GUESSING_STEPS = 3000000 };

static Ruling judge(Arena *arena, const Task *task, const Guesses *guesses) {
  Budget budget = {CHECKING_STEPS};
  Advisor advisor = prover_advisor(prover_new(arena, &budget));
  return specified_judge(arena, task, guesses, EFFORT_FULL, &advisor, &budget);
}

static const Assertion *guess(Arena *arena, const Task *task) {
  Budget budget = {GUESSING_STEPS};
  Advisor advisor = prover_advisor(prover_new(arena, &budget));
  return open_loops_guess(arena, task, &advisor, &budget);
}

const Assertion *verify_guess_invariants(Arena *arena, const Program *program,
                                         const Function *function) {
  return guess(arena, &(Task){machine_new(arena, program), function, PROPERTIES_ALL, false});
}

static Ruling judge_with_guesses(Arena *arena, const Task *task) {
  const Assertion *invariants = guess(arena, task);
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

static Ruling rule(Arena *arena, const Program *program, int index, Properties properties) {
  Task task = {machine_new(arena, program), program->functions.items[index], properties, false};
  return task.function->specification->vocabulary ? judge_with_guesses(arena, &task)
                                                  : judge(arena, &task, NULL);
}

// The other reading counts only if it proves every function, since they rely on each other.
static void try_other_reading(Arena *arena, const Function *function, Properties properties,
                              Judgement *judgement) {
  const Program *other = function->specification->other_reading;
  Judgement own = rule(arena, other, function->index, properties).judgement;
  if (own.verdict != VERDICT_PROVED) return;
  for (int i = 0; i < other->functions.count; i++)
    if (i != function->index &&
        rule(arena, other, i, properties).judgement.verdict != VERDICT_PROVED)
      return;
  *judgement = own;
  vec_push(arena, &judgement->predicates, own.function->specification->reading);
}

Judgement verify_function(Arena *arena, const Program *program, const Function *function,
                          Properties properties) {
  Ruling ruling = rule(arena, program, function->index, properties);
  describe_models(arena, &ruling);
  if (ruling.judgement.verdict != VERDICT_PROVED && function->specification->other_reading)
    try_other_reading(arena, function, properties, &ruling.judgement);
  return ruling.judgement;
}

Judgement verify_quickly(Arena *arena, const Program *program, const Function *function,
                         Properties properties, Budget *budget) {
  Task task = {machine_new(arena, program), function, properties, false};
  if (function->specification->vocabulary) return judge_unknown(arena, &task, NULL);
  Advisor advisor = prover_advisor(prover_new(arena, budget));
  return specified_judge(arena, &task, NULL, EFFORT_QUICK, &advisor, budget).judgement;
}
