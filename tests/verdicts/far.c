// Faults that take thousands of rounds, at counts that no constant of the code gives away.
#include <stdlib.h>
int __VERIFIER_nondet_int(void);

// refuted memory: after it was freed
// input n is 5001
void frees_late(int n) {
  int *p = malloc(sizeof *p);
  if (!p) return;
  for (int i = 0; i < n; i++) {
    if (i == 5000) free(p);
    *p = i;
  }
  free(p);
}

// refuted memory: null
// input __VERIFIER_nondet_int at line 20 returns 12345
void sums_to_a_trap(void) {
  int n = __VERIFIER_nondet_int(), sum = 0, *nowhere = NULL;
  if (n > 100000) return;
  for (int i = 0; i < n; i++) sum += 3;
  if (sum == 37035) *nowhere = 1;
}

// refuted memory: null
void stops_at_the_right_time(void) {
  int rounds = 0, *nowhere = NULL;
  while (rounds < 100000 && __VERIFIER_nondet_int()) rounds += 7;
  if (rounds == 7 * 4321) *nowhere = 1;
}

// unknown
void seems_to_reach_a_trap(int n) {
  int sum = 0, *nowhere = NULL;
  for (int i = 0; i < n && i < 9000; i++) sum += i * i % 1000003 == 25 * 25 ? 0 : 2;
  if (sum == 2 * 5000 && n == 5000) *nowhere = 1;
}
