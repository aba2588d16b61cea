#include "arith/effort.h"

enum { STEPS_PER_SEARCH_STEP = 32 };

static int64_t unclaimed;

void effort_add(int64_t steps) { unclaimed += steps; }

int64_t effort_unclaimed(void) { return unclaimed; }

int64_t effort_take(void) {
  int64_t steps = unclaimed / STEPS_PER_SEARCH_STEP;
  unclaimed = 0;
  return steps;
}
