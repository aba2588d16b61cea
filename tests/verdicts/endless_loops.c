// refuted termination: this loop never ends
// loops unknown refuted
void after_a_long_loop(void) {
  for (unsigned long i = 0; i < 100000000000; i++) continue;
  for (unsigned long k = 0; k != 1; k += 2) continue;
}

// refuted termination: this loop never ends
// loops refuted unknown
void around_a_long_loop(void) {
  for (unsigned long k = 0; k != 1;) {
    k += 2;
    for (int i = 0; i < 1000; i++) continue;
  }
}

// refuted termination: this recursive function never returns
// loops unknown
void recursion_around_a_loop(unsigned long k) {
  for (int i = 0; i < 1000; i++) continue;
  recursion_around_a_loop(k + 1);
}

// refuted termination: it stays here, or in another loop
// loops unknown unknown
void after_a_loop_with_no_measure(void) {
  for (unsigned long n = 837799; n != 1;) n = n % 2 ? 3 * n + 1 : n / 2;
  for (unsigned long k = 0; k != 1; k += 2) continue;
}

#define COUNT_AND_HANG                                                                             \
  for (int i = 0; i < 10; i++) continue;                                                           \
  for (int k = 0; k != 1;) continue

// refuted termination: this loop never ends
// loops unknown unknown
void in_one_macro(void) { COUNT_AND_HANG; }

// unknown termination: no measure
static void may_hang(unsigned long n) {
  if (n % 7 == 3 && n * n % 11 == 5)
    for (;;) continue;
}

// unknown termination: no measure
// loops unknown unknown
void ends_with_an_inner_loop(unsigned long n, int a, int b) {
  while (a > 0) {
    a--;
    while (b > 0) {
      b--;
      may_hang(n);
    }
  }
}
