// Termination arguments for integer transition systems, and their checker.
#pragma once

#include "arith/system.h"

typedef struct Ranking Ranking;

// Sets `bounded[l]` for each location that the argument shows no run to visit infinitely often, and
// returns whether that is all of them. A faulty argument shows nothing.
bool ranking_check(const System *system, const Ranking *ranking, bool *bounded);
