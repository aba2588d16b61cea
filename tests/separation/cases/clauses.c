// Behaviors, `assigns` and strings.
#include "../../../examples/contracts/list.h"

#include <string.h>

/*@ requires list(x, s);
    behavior empty: assumes s == \Nil; ensures emp && \result == \null;
    behavior some: assumes s != \Nil; ensures list(\result, \tail(s));
    complete behaviors; disjoint behaviors; */
// proved
struct node *pop(struct node *x) {
  if (!x) return x;
  struct node *r = x->next;
  free(x);
  return r;
}

/*@ requires list(x, \Cons(k, t)); ensures list(\result, t); */
// proved
struct node *pops_one(struct node *x) {
  return pop(x);
}

/*@ requires list(x, s); assigns \nothing; ensures list(x, s);
    behavior empty: assumes x == \null; ensures \result == 1;
    behavior some: assumes x != \null; ensures \result == 0; */
// proved
int is_empty(struct node *x) { return !x; }

/*@ requires list(x, s); ensures list(x, s);
    behavior empty: assumes x == \null; ensures \result == 0; */
// refuted contracts: is false
int breaks_a_behavior(struct node *x) { return !x; }

/*@ requires p |-> v; ensures p |-> _;
    behavior a: assumes *p > 0; ensures \result == 1;
    behavior b: assumes *p < 0; ensures \result == 0; complete behaviors; */
// unknown contracts: is not proved
int is_incomplete(int *p) {
  int r = *p > 0;
  *p = 0;
  return r;
}

/*@ requires p |-> v; ensures p |-> _;
    behavior a: assumes *p > 0; requires v < 9; ensures \result == 2*v;
    behavior b: assumes *p <= 0; ensures \result == 0; complete behaviors; disjoint behaviors a, b;
 */
// proved
int assumes_on_entry(int *p) {
  int r = *p > 0 ? 2 * *p : 0;
  *p = 0;
  return r;
}

/*@ requires p |-> v; ensures p |-> _; */
// refuted arithmetic: signed overflow in a multiplication
int ignores_what_a_behavior_requires(int *p) { return assumes_on_entry(p); }

/*@ requires p |-> v;
    behavior a: assumes v > 0; ensures p |-> _;
    behavior b: assumes v < 5; ensures p |-> _; disjoint behaviors; */
// refuted contracts: is false
void overlaps(int *p) {}

/*@ requires list(x, s); assigns \nothing; ensures list(x, s); */
// unknown contracts: this may write outside 'assigns \nothing'
void rewrites_keys(struct node *x) {
  for (; x; x = x->next) x->key = x->key;
}

/*@ requires list(x, s); assigns \nothing; ensures list(x, s); */
// proved
void writes_only_its_own(struct node *x) {
  int a[2];
  a[0] = is_empty(x);
  int *p = malloc(4);
  if (p) {
    *p = 1;
    free(p);
  }
}

/*@ requires a |-> int[n] && n > 1; assigns a[1 .. n - 1]; ensures a |-> int[n]; */
// proved
void clears_the_rest(int *a, int n) {
  for (int i = 1; i < n; i++) a[i] = 0;
}

/*@ requires a |-> int[n] && n > 1; assigns a[1 .. n - 1]; ensures a |-> int[n]; */
// unknown contracts: this may write outside 'assigns a[1 .. n - 1]'
void clears_the_first_too(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 0;
}

/*@ requires a |-> int[n] && n > 1; assigns a[0 .. n - 1]; ensures a |-> int[n]; */
// proved
void covers_its_callee(int *a, int n) { clears_the_rest(a, n); }

/*@ requires a |-> int[n] && n > 1; assigns a[0 .. n - 2]; ensures a |-> int[n]; */
// unknown contracts: 'clears_the_rest' may write outside 'assigns a[0 .. n - 2]'
void does_not_cover_its_callee(int *a, int n) { clears_the_rest(a, n); }

/*@ requires x |-> {next: n, key: _} * n |-> {key:_};
    assigns x->next, x->next->key;
    ensures x |-> {key:_} * n |-> {key:1}; */
// proved
void lists_members(struct node *x) {
  x->next->key = 1;
  x->next = 0;
}

/*@ requires x |-> {next: n, key: _}; assigns x->next; ensures x |-> {key:_}; */
// unknown contracts: this may write outside 'assigns x->next'
void lists_another_member(struct node *x) { x->key = 1; }

/*@ requires list(x, s); assigns \nothing; ensures list(\result,t); */
// unknown contracts: 'pop' may write outside 'assigns \nothing'
struct node *frees_through_a_callee(struct node *x) {
  return pop(x);
}

/*@ assigns \nothing; ensures \result == 1; */
// proved
int has_no_memory_to_change(void) {
  pop(0);
  return is_empty(0);
}

/*@ requires string(s) * list(x,t); ensures string(s) * list(x,t) && \result == s[0]; */
// proved
int reads_a_string(char *s, struct node *x) { return *s; }

/*@ requires string(s) * list(x,t); ensures string(s) * list(x,t); */
// unknown memory: 's' may be read where the function owns no such memory
int reads_past_the_end(char *s, struct node *x) { return s[1]; }

/*@ requires string(s) * list(x,t); ensures string(s) * list(x,t); */
// unknown contracts: is not proved
void cuts_a_string(char *s, struct node *x) { *s = 0; }

/*@ requires string(s) * list(x,t); ensures string(s) * list(x,t) && s[\result] == 0; */
// proved
long finds_the_end(char *s, struct node *x) {
  long i = 0;
  while (s[i]) i++;
  return i;
}

/*@ requires string(s) * list(x,t); ensures string(s) * list(x,t); */
// proved
long uses_the_library(char *s, struct node *x) { return strlen(s) > 0; }
