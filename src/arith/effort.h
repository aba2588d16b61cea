// A meter of the work that arithmetic has done. Queries differ in cost by orders of magnitude, so a
// search that counted only its own steps could run far past its budget.
#pragma once

#include <stdint.h>

// In the steps of the simplex method, each about one multiplication.
void effort_add(int64_t steps);
int64_t effort_unclaimed(void);

// The work since the last call, in steps of a search, each about one symbolic instruction.
int64_t effort_take(void);
