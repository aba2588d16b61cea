// Looks for an input that breaks a function's ACSL annotations, among small and seeded ones.
#pragma once

#include "kernel/contract_replay.h"

typedef struct {
  const CTheory *theory; // with the definitions that are admitted
  const Function *function;
  Properties properties;
  bool is_whole_program;
  Strings hints; // values from provers, as in "n = 0, i = -1"
} ContractSearch;

// Tries the inputs with numbers from `first` up to `last`, which grow with their numbers.
Judgement contract_search(Arena *arena, const ContractSearch *search, int first, int last);
