#include "check.h"

static int log, shadowed = 1;
static void note(int *digit) { log = log * 10 + *digit; }
#define NOTED __attribute__((cleanup(note)))

static int leave_early(int early) {
  int a NOTED = 1;
  for (int i = 0; i < 2; i++) {
    int b NOTED = 2, c NOTED = 3;
    if (i == 0) continue;
    if (early) return log;
    goto out;
  }
out:
  return 0;
}

// An object outlives a jump back over its declaration.
static int same_object(void) {
  int *first = 0, rounds = 0;
again:
  if (first) rounds += *first;
  int object = 5;
  first = &object;
  if (!rounds) goto again;
  return rounds;
}

static int kept_register(void) {
  int is_second = 0;
top:
  if (is_second) goto use;
  int kept = 6;
  is_second = 1;
  goto top;
use:
  return kept;
}

int main(void) {
  CHECK(leave_early(1) == 32 && log == 32321);
  log = 0;
  CHECK(leave_early(0) == 0 && log == 32321);
  CHECK(same_object() == 5 && kept_register() == 6);
  int shadowed = 2;
  {
    extern int tentative;
    int shadowed = 3;
    tentative = shadowed;
  }
  extern int tentative;
  CHECK(shadowed == 2 && tentative == 3);
  return 0;
}

int tentative;
