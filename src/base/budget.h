// Limits on work, counted in steps so that answers do not depend on the machine or its load.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t steps;
} Budget;

// False once the budget is used up.
static inline bool budget_spend(Budget *budget, int64_t steps) {
  budget->steps -= steps;
  return budget->steps >= 0;
}

static inline bool budget_exhausted(const Budget *budget) { return budget->steps < 0; }
