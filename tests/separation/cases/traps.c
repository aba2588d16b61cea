// Wrong proofs that a careless executor would find.
#include "../../../examples/contracts/list.h"

/*@ requires p |-> int[1] && [| 0 |] != \Nil;
    ensures p[0] == 3; */
// proved
void keeps_what_it_sets(int *p) { *p = 3; }

// The two parts of the array share the map of its old contents.
/*@ requires a |-> int[2] && a[1] == 5;
    ensures \false; */
// refuted contracts: is false
void speaks_of_a_lost_part(int *a) { keeps_what_it_sets(a + 1); }

/*@ requires list(x, s);
    ensures list(x, s); */
// unknown contracts: is not proved
void has_one_round(struct node *x) {
  //@ loop invariant s == \Nil;
  while (x) return;
}

/*@ requires k >= 0;
    assigns \nothing;
    ensures 0 <= \result <= k; */
int hash(int k);

/*@ requires list(x, s) && k >= 0;
    ensures list(x, s) && \result <= k; */
// proved
int calls_a_pure_function(struct node *x, int k) { return hash(k); }

/*@ requires list(x, s);
    ensures list(x, s); */
// unknown contracts: of 'hash' is not established
int breaks_its_precondition(struct node *x, int k) { return hash(k); }

/*@ requires list(x, s);
    ensures list(x, t) && \length(t) >= \length(s); */
void grow(struct node *x);

// What a call gives back is no part of what it took.
/*@ requires list(x, s);
    ensures list(x, t); */
// unknown termination: no measure
void chases_what_grows(struct node *x) {
  if (!x) return;
  grow(x->next);
  chases_what_grows(x->next);
}

// Nor is what a loop may have changed.
/*@ requires list(x, s);
    ensures list(x, t); */
// unknown termination: no measure
void grows_in_a_loop(struct node *x, int n) {
  if (!x) return;
  for (int i = 0; i < n; i++) grow(x->next);
  grows_in_a_loop(x->next, n);
}

/*@ predicate lent(struct node *x, \list<integer> s) =
      x == \null ? s == \Nil : x |-> {next: n, key: k} * lent(n, t) && s == \Cons(k, t); */

// Each round of the loop is a call, only if no other variable changes.
/*@ requires lent(x, s);
    ensures lent(x, s) && \result == 0; */
// refuted contracts: is false
int carries_a_value(struct node *x) {
  int seen = 0;
  for (; x; x = x->next) seen = 1;
  return seen;
}

// The inner loop follows only moves, but is not always entered in the state that they give.
/*@ requires p |-> _ && [| 0 |] != \Nil;
    ensures p |-> _ && \result == 0;
    terminates \false; */
// unknown contracts: is not proved
int restarts_no_inner_loop(int *p, int n, int is_second) {
  for (int rounds = 0;; rounds++) {
    while (n > 0) {
      n--;
      if (!is_second && rounds == 7777) return 1;
      is_second = !is_second;
    }
    if (rounds == 7777) return 0;
    n = 2;
  }
}

//@ requires emp; ensures emp;
// unknown contracts: is not proved
void skips_no_invariant(void) {
  //@ loop invariant \false;
  do {
  } while (0);
}

//@ requires p |-> _; ensures p |-> _ && \result == misspelt;
// unknown contracts: 'misspelt' is not declared
int guesses_no_name(int *p) { return 3; }

struct link {
  struct link *next;
};
//@ predicate last(struct link *x) = x |-> {next: \null};
//@ predicate last(long **x) = x |-> _;
//@ requires last(x); ensures last(x);
// unknown contracts: is overloaded
void takes_no_other_overload(long **x) {}

// The checker of shapes proves this one.
//@ requires p |-> int[n]; ensures p |-> int[n] && \result == 0;
// proved
int is_null(int *p, int n) {
  for (int i = 0; i < 1; i++) continue;
  return !p;
}

//@ requires emp && [| 0 |] != \Nil; ensures \result == 0;
// refuted contracts: is false
int passes_null_for_an_empty_array(void) { return is_null(0, 0); }

//@ requires p |-> _; ensures p |-> _;
// refuted memory: points to a constant
void writes_a_const_local(int *p) {
  const int x = 1;
  *(int *)&x = 0;
}

//@ requires p |-> _; ensures p |-> 1;
// proved
void sets(int *p) { *p = 1; }

//@ requires emp; ensures \result == 1;
// refuted memory: points to a constant
int has_a_const_local_written(void) {
  const int x = 0;
  sets((int *)&x);
  return x;
}

//@ requires p |-> v; ensures p |-> v && \result == v;
// proved
int gets_value(const int *p) { return *p; }

//@ requires emp; ensures \result == 1;
// proved
int has_a_const_local_read(void) {
  const int x = 1;
  return gets_value(&x);
}
