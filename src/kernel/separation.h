// The only source of proofs of heap contracts with data.
#pragma once

#include "kernel/verdict.h"
#include "prove/goal.h"

typedef struct {
  Arena *arena;
  const Program *program;
  const Function *function;
  Properties properties;
  ProveSolvers *solvers;
  bool tries_hard; // the provers' slow attempts are allowed
} SeparationTask;

// Proved if symbolic execution meets the function's contract, or if the lemma that it stands for
// follows. A failure is no counterexample, so it leaves the function unknown; `could_try_harder`
// then tells whether the slow attempts may help.
Judgement separation_judge(const SeparationTask *task, bool *could_try_harder);
