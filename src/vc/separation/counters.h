// The registers that a loop sets, and bounds of them. Bounds are guessed, and a guess that a round
// breaks is dropped.
#pragma once

#include "vc/separation/infer.h"

typedef struct Counters Counters;

// The entry's state must outlive them.
Counters *counters_new(LoopEntry entry);

// Gives the registers their values at the head of any round.
void counters_enter(Counters *counters, SepState *head);

// Learns from the rounds of a run from the head. False if the head must change.
bool counters_check(Counters *counters, const SepState *head, const Region *region);

// Each bound is also a measure, which this tests on a state back at the head.
void counters_measure(Counters *counters, const SepState *round);
// Why the loop ends, if one has fallen each time since the last entry; or NULL.
const char *counters_reason(const Counters *counters);
