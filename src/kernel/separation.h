// The only source of proofs of heap contracts with data.
#pragma once

#include "kernel/verdict.h"
#include "vc/separation/verify.h"

typedef struct {
  Arena *arena;
  const Program *program;
  const Function *function;
  ProveSolvers *solvers;
  SepOptions options;
} SeparationTask;

// Proved if symbolic execution meets the function's contract, or if the lemma that it stands for
// follows. A failure is no counterexample, so it leaves the function unknown. Also sets the report.
Judgement separation_judge(const SeparationTask *task, SepReport *report);
