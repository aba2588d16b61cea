#include "driver/verify.h"

#include "entail/prove.h"
#include "report/describe_model.h"

enum { CHECKING_STEPS = 5000000 };

static Ruling judge(Arena *arena, const Task *task, const Assertion *guesses) {
  Budget budget = {CHECKING_STEPS};
  Advisor advisor = prover_advisor(prover_new(arena, &budget));
  return specified_judge(arena, task, guesses, &advisor, &budget);
}

Judgement verify_function(Arena *arena, const Program *program, const Function *function,
                          Properties properties) {
  Task task = {machine_new(arena, program), function, properties, false};
  Ruling ruling = judge(arena, &task, NULL);
  describe_models(arena, &ruling);
  return ruling.judgement;
}
