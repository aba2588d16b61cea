// Entailments between heaps with acyclic segments (see heap/segment.h), from derivations that know
// nothing of fences. This is the quick way: it proves most conditions, and refutes none.
#pragma once

#include "entail/derivation.h"

typedef struct {
  // The frame has the left-hand slots, then the right-hand ones past `slot_count`. It keeps, as
  // facts, which of the pointers that were taken out differ from others.
  Heap frame;
  bool has_hint;
  Split hint; // after a failure: a case analysis that may help
} Subtraction;

bool segments_subtract(Arena *arena, const Advisor *advisor, const Entailment *entailment,
                       Subtraction *subtraction);
