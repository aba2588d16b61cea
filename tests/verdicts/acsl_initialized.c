// Contracts that say what is initialised.
#include <stdlib.h>

/*@ requires 0 <= n <= 1000 && \valid(a + (0 .. n - 1));
    assigns a[0 .. n - 1];
    ensures \initialized(a + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> a[k] == 0; */
// proved
void fills(int *a, int n) {
  //@ loop invariant 0 <= i <= n && \initialized(a + (0 .. i - 1));
  //@ loop invariant \forall integer k; 0 <= k < i ==> a[k] == 0;
  for (int i = 0; i < n; i++) a[i] = 0;
}

/*@ requires 0 < n <= 1000; ensures \result == 0; */
// proved
int reads_what_was_filled(int n) {
  int *a = malloc(n * sizeof *a);
  if (!a) return 0;
  fills(a, n);
  int r = a[n - 1];
  free(a);
  return r;
}

/*@ requires 1 < n <= 1000; ensures \true; */
// refuted initialization: a branch depends on an uninitialised value
int reads_past_what_was_filled(int n) {
  int a[1000];
  fills(a, n - 1);
  return a[n - 1] ? 1 : 0;
}

/*@ requires 0 <= n <= 1000 && \valid(a + (0 .. n - 1));
    assigns a[0 .. n - 1];
    ensures \initialized(a + (0 .. n - 1)); */
// unknown contracts: may not hold
void skips_the_first(int *a, int n) {
  //@ loop invariant 1 <= i && \initialized(a + (1 .. i - 1));
  for (int i = 1; i < n; i++) a[i] = 0;
}

/*@ requires \valid(p) && \valid(q); assigns *p; ensures \initialized(p); */
// unknown initialization: what is read here may not be initialised
void reads_without_requiring(int *p, int *q) { *p = *q ? 1 : 2; }

/*@ requires \valid(p) && \initialized(q); assigns *p; ensures \initialized(p); */
// proved
void reads_what_it_requires(int *p, int *q) { *p = *q ? 1 : 2; }

// refuted contracts: 'requires \valid(p) && \initialized(q)' of 'reads_what_it_requires' does not
// hold at this call
void gives_too_little(void) {
  int a, b;
  reads_what_it_requires(&a, &b);
}

// proved
int gives_enough(void) {
  int a, b = 1;
  reads_what_it_requires(&a, &b);
  return a ? 1 : 0;
}

// refuted assertions: does not hold
void asserts_too_much(void) {
  int a[2];
  a[0] = 1;
  //@ assert \initialized(a + (0 .. 1));
}

// proved
void knows_each_element(void) {
  int a[2];
  a[0] = 1;
  //@ assert \initialized(a + 0) && !\initialized(a + 1);
}

// refuted assertions: does not hold
void a_loop_initialises(void) {
  int a[2];
  for (int i = 0; i < 2; i++) a[i] = 0;
  //@ assert !\initialized(a + 1);
}

//@ requires \valid(p); assigns *p;
// proved
void takes_initialised_memory(int *p) {
  for (int i = 0; i < 1; i++)
    if (*p) *p = 0;
}

//@ requires \valid(p); ensures \initialized(p);
// unknown initialization: what 'takes_initialised_memory' can reach may not be initialised
void passes_on_what_may_be_unset(int *p) {
  takes_initialised_memory(p);
  *p = 0;
}

//@ ensures \initialized(p);
// refuted contracts: does not hold
void null_is_not_initialised(int *p) {}

struct s {
  int a, b;
};
struct s gs;
//@ assigns \nothing;
// proved
int tests_a_global(void) { return gs.b ? 1 : 0; }

//@ ensures \true;
// refuted initialization: a branch depends on an uninitialised value
int copies_junk_to_a_global(void) {
  struct s t;
  t.a = 1;
  gs = t;
  return tests_a_global();
}

//@ requires \valid(out);
// proved
void passes_what_it_has_set(int *out) {
  int value = *out;
  takes_initialised_memory(&value);
}
