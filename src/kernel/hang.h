// Where a run that is known to be endless stays. Its proof also has the loops that end.
#pragma once

#include "kernel/check.h"
#include "kernel/ranking.h"

typedef enum {
  HANG_ALONE,     // no other loop or recursion can go on for ever
  HANG_OUTERMOST, // all those that can lie within this one
  HANG_POSSIBLE,  // the run may stay in another instead
} HangCertainty;

typedef struct {
  int location; // the head of a loop, or the entry of a recursive function; -1 if all of them end
  HangCertainty certainty;
} Hang;

// `ranking` rules out the cycles that it shows to end, and may be NULL.
Hang hang_locate(Arena *arena, const Checked *divergence, const Ranking *ranking);
