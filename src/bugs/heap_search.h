// The search for an input that breaks a heap contract.
#pragma once

#include "kernel/separation_replay.h"

typedef struct {
  Judgement judgement; // refuted, or else unknown with no finding
  int admitted;        // how many inputs satisfied the precondition
} HeapSearch;

// Tries `count` random inputs, small ones first, of at most `largest` nodes.
HeapSearch heap_search(const SepTheory *theory, const SepContract *contract,
                       const Function *function, Properties properties, int count, int largest);
