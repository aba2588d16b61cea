#include <assert.h>
#include <stdlib.h>

// proved
// requires x <= 2147483646
int next(int x) { return x + 1; }

// proved
// requires b >= 1
unsigned ratio(unsigned a, unsigned b) { return a / b; }

// proved
// requires n >= 1
int asserts_its_input(int n) {
  assert(n > 0);
  return n - 1;
}

// proved
unsigned gcd(unsigned a, unsigned b) {
  while (b) {
    unsigned rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// proved
unsigned digits(unsigned n) { return n < 10 ? 1 : 1 + digits(n / 10); }

static int calls;

// proved
int counts_calls(void) { return ++calls; }

// proved
int tests_twice(const int *p) {
  int value = *p;
  return p ? value : 0;
}

// proved
void swap(int *a, int *b) {
  int held = *a;
  *a = *b;
  *b = held;
}

// proved
// requires a |-> v * b |-> v2 || a |-> v && b == a
void swap_unless_same(int *a, int *b) {
  if (a != b) swap(a, b);
}

// refuted arithmetic: division by zero
int divides_by_zero(int a, int b) { return b == 0 ? a / b : 0; }

// refuted initialization
int branches_on_garbage(int a) {
  int unset;
  if (a > 0) unset = 1;
  return unset ? 1 : 2;
}

// refuted assertions
void asserts_the_false(int a) {
  int b = 3;
  assert(b == 4);
  (void)a;
}

// refuted memory: null
int tests_then_reads(const int *p) { return p ? 0 : *p; }

// refuted leaks
int forgets_a_block(int early) {
  char *p = malloc(4);
  if (early) return 1;
  free(p);
  return 0;
}

int ready(void);

// unknown memory: ready()
void waits(void) {
  while (!ready()) {
  }
}

// unknown memory: assembly
void pauses(void) { __asm__("nop"); }

// unknown
void dies_on_null(void (*die)(void), int *p) {
  if (!p) die();
  *p = 1;
}

static int done;

// unknown termination
void polls(void (*poll)(void)) {
  for (done = 0; !done;) poll();
}
