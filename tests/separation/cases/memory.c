// Cells, arrays, variables and the C library.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

/*@ requires a |-> x * b |-> y;
    ensures a |-> y * b |-> x; */
// proved
void swap(int *a, int *b) {
  int old = *a;
  *a = *b;
  *b = old;
}

/*@ requires p |-> _ && *p < 100;
    ensures p |-> _ && *p == \old(*p) + 1; */
// proved
void increment(int *p) { ++*p; }

/*@ requires p |-> v;
    ensures p |-> (v + 1); */
// refuted arithmetic: overflow
void increment_any(int *p) { ++*p; }

/*@ requires p |-> v;
    ensures p |-> (v + 1); */
// refuted contracts: is false
void wraps(unsigned char *p) { ++*p; }

//@ ensures \result == 21;
// proved
int swap_locals(void) {
  int a = 1, b = 2;
  swap(&a, &b);
  return 10 * a + b;
}

//@ ensures \true;
// unknown contracts: precondition
void swap_with_itself(void) {
  int a = 1;
  swap(&a, &a);
}

/*@ requires a |-> int[n] && i < j < n;
    ensures a |-> int[n] && a[i] == \old(a[j]) && a[j] == \old(a[i]);
    ensures \forall integer k; 0 <= k < n && k != i && k != j ==> a[k] == \old(a[k]); */
// proved
void swap_elements(int *a, size_t i, size_t j) { swap(&a[i], &a[j]); }

/*@ requires a |-> raw int[n];
    ensures a |-> int[n] && \forall integer k; 0 <= k < n ==> a[k] == value; */
// proved
void fill(int *a, int n, int value) {
  //@ loop invariant \forall integer k; 0 <= k < i ==> \initialized(a + k) && a[k] == value;
  for (int i = 0; i < n; i++) a[i] = value;
}

/*@ requires a |-> int[n];
    ensures a |-> int[n]; */
// refuted memory: out of bounds
void one_too_far(int *a, size_t n) {
  for (size_t i = 0; i <= n; i++) a[i] = 0;
}

/*@ requires a |-> int[n];
    ensures a |-> int[n] && a[n] == a[n]; */
// unknown contracts: is not proved
void speaks_of_what_is_beyond(int *a, size_t n) {}

/*@ requires a |-> int[n] && n > 0;
    ensures a |-> int[n] * (\result == \null ||
            \result |-> heap int[n] &&
            \forall integer k; 0 <= k < n ==> \result[k] == \old(a[k])); */
// proved
int *duplicate(const int *a, size_t n) {
  int *copy = malloc(n * sizeof *copy);
  return copy ? memcpy(copy, a, n * sizeof *copy) : NULL;
}

/*@ requires a |-> int[n] && n > 1;
    ensures a |-> int[n] && \forall integer k; 0 <= k < n - 1 ==> a[k] == \old(a[k + 1]); */
// proved
void shift_down(int *a, size_t n) { memmove(a, a + 1, (n - 1) * sizeof *a); }

/*@ requires a |-> int[n] && n > 1;
    ensures a |-> int[n]; */
// refuted memory: overlap
void shift_by_memcpy(int *a, size_t n) { memcpy(a, a + 1, (n - 1) * sizeof *a); }

/*@ requires 0 < n < 1000;
    ensures \result == \null || \result |-> heap zeroed long[n]; */
// proved
long *zeros(size_t n) { return calloc(n, sizeof(long)); }

/*@ requires 0 < n < 1000;
    ensures \result == \null || \result |-> heap long[n]; */
// refuted contracts: is false
long *not_initialised(size_t n) { return malloc(n * sizeof(long)); }

//@ ensures \result |-> heap 0;
// refuted memory: null
int *trusts_malloc(void) {
  int *p = malloc(sizeof *p);
  *p = 0;
  return p;
}

//@ ensures \result |-> heap 0;
// proved
int *or_abort(void) {
  int *p = malloc(sizeof *p);
  if (!p) abort();
  *p = 0;
  return p;
}

//@ ensures emp;
// refuted leaks: never freed
void loses_then_aborts(void) {
  int *p = malloc(sizeof *p);
  p = NULL;
  abort();
}

//@ ensures \result == \null || \result |-> 0;
// refuted leaks: neither freed nor described
int *hides_that_it_allocates(void) { return calloc(1, sizeof(int)); }

/*@ requires p |-> _;
    ensures emp; */
// unknown memory: freed
void frees_what_is_lent(int *p) { free(p); }

/*@ requires p |-> heap _;
    ensures emp; */
// refuted memory: twice
void frees_twice(int *p) {
  free(p);
  free(p);
}

//@ ensures \result |-> 1;
// refuted contracts: is false
int *returns_a_local(void) {
  int one = 1, *p = &one;
  return p;
}

/*@ requires p |-> v;
    ensures \result == v; */
// proved
int only_borrows(const int *p) {
  //@ assert *p == v;
  assert(p);
  return *p;
}

/*@ requires p |-> v;
    ensures p |-> v; */
// unknown contracts: the assertion
void asserts_too_much(const int *p) {
  //@ assert *p > 0;
}

int counter;

/*@ requires &counter |-> n && n < 10;
    ensures &counter |-> (n + 1); */
// proved
void count(void) { counter++; }

//@ ensures emp;
// proved
void counts_in_secret(void) { counter = 0; }

/*@ requires &counter |-> 1;
    ensures &counter |-> 1; */
// refuted contracts: is false
void trusts_the_frame(void) { counts_in_secret(); }

//@ ensures \result == 6;
// proved
int local_array(void) {
  int a[3];
  fill(a, 3, 2);
  return a[0] + a[1] + a[2];
}

/*@ requires p |-> v;
    ensures p |-> v; */
// refuted termination: never ends
void waits(const int *p) {
  while (*p) {
  }
}

/*@ requires p |-> v;
    terminates \false;
    ensures p |-> 0; */
// proved
void may_wait(const int *p) {
  while (*p) {
  }
}

/*@ requires p |-> v && v >= 0;
    ensures p |-> 0; */
// proved
void count_down(int *p) {
  /*@ loop invariant *p >= 0;
      loop variant *p; */
  while (*p) --*p;
}

/*@ requires p |-> v && v >= 0;
    ensures p |-> 0; */
// unknown termination: the variant
void wrong_variant(int *p) {
  /*@ loop invariant *p >= 0;
      loop variant -*p; */
  while (*p) --*p;
}
