#include "certify/program.h"

#include "certify/c_program.h"
#include "certify/execution.h"
#include "certify/program_tree.h"

// In the prover's steps, of about a microsecond.
enum { STEPS_FOR_ONE_ATTEMPT = 3000000, STEPS_FOR_ALL_ATTEMPTS = 5000000 };

static Certified attempt(Arena *arena, const HeapProgram *program, Budget *total) {
  const Action *stuck;
  int64_t steps = MIN(total->steps, STEPS_FOR_ONE_ATTEMPT);
  Budget budget = {steps};
  json_t *proof = execution_prove(program, &budget, &stuck);
  budget_spend(total, steps - budget.steps);
  if (proof) return (Certified){program_tree(program), program_names(program), proof, NULL};
  const char *failure = budget_exhausted(&budget) ? "the search for Coq's proof ran out of steps"
                                                  : "no proof for Coq was found of the step";
  return (Certified){.obstacle =
                         arena_format(arena, "%s at line %d", failure, stuck->position.line)};
}

static bool is_recursive(const HeapProgram *program) {
  vec_each (routine, &program->routines)
    vec_each (action, &routine->code)
      if (action->kind == ACTION_INVOKE && action->callee == 0) return true;
  return false;
}

// The contract that is shown has fewer cases than the kernel's, and is often inductive too.
static Certified attempt_both_contracts(Arena *arena, HeapProgram *program, Budget *budget) {
  Certified result = attempt(arena, program, budget);
  if (!result.obstacle || !is_recursive(program)) return result;
  program->first_callable = 1;
  return attempt(arena, program, budget);
}

// Few proofs need integers, and those facts are the ones that are hardest to show again.
Certified program_certify_c(Arena *arena, const Task *task, const Proof *proof) {
  const Numbers readings[] = {NUMBERS_CONSTANT, NUMBERS_NONE, NUMBERS_LINEAR};
  Budget budget = {STEPS_FOR_ALL_ATTEMPTS};
  const char *obstacle = NULL;
  for (int loses_nothing = 1; loses_nothing >= 0; loses_nothing--)
    for (size_t i = 0; i < G_N_ELEMENTS(readings) && !budget_exhausted(&budget); i++) {
      HeapProgram program;
      Certified result = {.obstacle =
                              c_program_translate(arena, task, proof, readings[i], &program)};
      program.loses_nothing = loses_nothing;
      if (!result.obstacle) result = attempt_both_contracts(arena, &program, &budget);
      if (!result.obstacle) return result;
      if (!obstacle) obstacle = result.obstacle;
    }
  return (Certified){.obstacle = obstacle};
}

Certified program_certify_smallfoot(Arena *arena, const Program *source, const Function *function,
                                    InvariantGuesser *guess, bool minds_leaks) {
  Budget budget = {STEPS_FOR_ALL_ATTEMPTS};
  for (Pairs pairs = PAIRS_NONE;; pairs++) {
    HeapProgram program;
    Certified result = {
        .obstacle = smallfoot_program_translate(arena, source, function, guess, pairs, &program)};
    program.loses_nothing = minds_leaks;
    if (!result.obstacle) result = attempt(arena, &program, &budget);
    if (!result.obstacle || !program.has_xor || pairs == PAIRS_UNORDERED) return result;
  }
}
