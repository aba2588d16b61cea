// Remembers conjunctions that could not be refuted. Searches ask about the same ones again and
// again, under other names. Only failures are kept, so a clash of hashes cannot prove anything.
#pragma once

#include "logic/term.h"

typedef struct {
  uint64_t key;
  int64_t effort; // that the attempt took; a repeat is charged as much, and so changes no answer
} Failure;

// Equal for facts that differ only by a renaming that keeps the order of their variables.
uint64_t failure_key(Arena *arena, const Terms *facts);

// The one place where a failure with that key may be.
Failure *failure_slot(uint64_t key);
