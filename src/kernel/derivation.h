// The checker of entailment derivations.
#pragma once

#include "entail/derivation.h"

// On success, the left-hand heap entails the right-hand one under the derivation's substitution,
// separately conjoined with `frame`, which keeps the left-hand slots and facts.
bool derivation_check(Arena *arena, const Entailment *entailment, const Derivation *derivation,
                      Heap *frame);

// One case of a heap that was shown to entail one of several others.
typedef struct {
  int choice;
  TermMap substitution;
  Heap frame;
} Match;

typedef VEC(Match) Matches;

// Follows and checks advice until every case of the heap matches a choice. If that fails, it
// tries again after heap_convert. The choices' `left` members are overwritten.
bool derivation_cover(Arena *arena, const Advisor *advisor, const Heap *heap, Entailment *choices,
                      int count, Matches *matches);
