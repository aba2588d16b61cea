// Heap contracts that speak of shapes and of linear arithmetic, and the callers that rely on them.
#include <assert.h>
#include <stdlib.h>

struct node {
  int key;
  struct node *next;
};

/*@ predicate list(struct node *x) = x == \null || x |-> {key: _, next: n} * list(n);
    predicate owned(struct node *x) = x == \null || x |-> heap {key: _, next: n} * owned(n); */

/*@ requires list(x);
    ensures list(\result) && size(list(\result)) == \old(size(list(x))); */
struct node *reverse(struct node *x);

/*@ requires list(x);
    ensures emp; */
void swallow(struct node *x);

/*@ requires target |-> raw int[n] && n >= 0;
    ensures target |-> int[n]; */
void fill(int *target, int n);

/*@ requires a |-> v * b |-> w;
    ensures a |-> w * b |-> v; */
void exchange(int *a, int *b);

/*@ requires string(s);
    ensures string(s) && size(string(s)) == \old(size(string(s))); */
void shout(char *s);

/*@ requires p |-> _;
    ensures emp; */
void keep(int *p);

/*@ requires owned(x); */
// proved
// requires owned(x)
void destroy(struct node *x) {
  while (x) {
    struct node *next = x->next;
    free(x);
    x = next;
  }
}

// proved
void builds_and_reverses(unsigned n) {
  struct node *x = NULL;
  for (struct node *added; n-- && (added = malloc(sizeof *added));) {
    *added = (struct node){0, x};
    x = added;
  }
  destroy(reverse(x));
}

// unknown
void forgets_to_destroy(void) {
  struct node *x = calloc(1, sizeof *x);
  if (x) x->next = NULL, x->key = 1;
  reverse(x);
}

// unknown
void uses_what_it_gave_away(void) {
  struct node one = {0, NULL};
  swallow(&one);
  one.key = 1;
}

// proved
int lends_part_of_a_local(void) {
  int numbers[8];
  numbers[0] = 5;
  fill(numbers + 2, 4);
  assert(numbers[0] == 5);
  return numbers[3] > 0;
}

// unknown contracts: precondition of fill
void lends_too_much(void) {
  int numbers[8];
  fill(numbers + 5, 4);
}

// unknown
int trusts_what_was_not_filled(void) {
  int numbers[8];
  fill(numbers + 2, 4);
  return numbers[6] > 0 ? 1 : 2;
}

// unknown
void trusts_an_old_value(void) {
  int numbers[8];
  numbers[3] = 5;
  fill(numbers + 2, 4);
  assert(numbers[3] == 5);
}

// proved
void lends_two_members(void) {
  int pair[2] = {1, 2};
  exchange(&pair[0], &pair[1]);
  assert(pair[0] == 2 && pair[1] == 1);
}

// unknown contracts: precondition of exchange
void lends_one_twice(void) {
  int number = 1;
  exchange(&number, &number);
}

// proved
void lends_a_string(void) {
  char text[8] = "abc";
  shout(text);
}

// unknown contracts: precondition of shout
void lends_a_constant(void) { shout("abc"); }

// unknown contracts: does not hand back
void never_gets_it_back(void) {
  int number = 1;
  keep(&number);
}

/*@ requires list(x) && size(list(x)) < 1000;
    ensures list(x) && \result == \old(size(list(x))); */
// proved
int length(const struct node *x) {
  int count = 0;
  for (; x; x = x->next) count++;
  return count;
}

/*@ requires list(x) && size(list(x)) < 1000;
    ensures list(x) && \result == \old(size(list(x))); */
// unknown contracts: postcondition
int counts_one_too_many(const struct node *x) {
  int count = 1;
  for (; x; x = x->next) count++;
  return count;
}

/*@ requires owned(x); */
// unknown contracts: invariant
void false_invariant(struct node *x) {
  /*@ loop invariant owned(x) && x != \null; */
  while (x) {
    struct node *next = x->next;
    free(x);
    x = next;
  }
}

/*@ requires owned(x);
    ensures emp; */
// refuted leaks
void drops_its_list(struct node *x) { (void)x; }

/*@ requires list(x);
    ensures list(x); */
// refuted termination
void goes_round(struct node *x) {
  if (x) goes_round(x);
}

/*@ requires p == \null || p |-> _;
    ensures p == \null || p |-> _; */
// refuted memory
void forgets_a_case(int *p) { *p = 1; }

int counter;

/*@ requires p |-> _;
    ensures p |-> 1; */
// unknown memory
void may_alias_a_global(int *p) {
  *p = 1;
  counter = 2;
}

// proved
// requires n >= 0 && n <= 8
void passes_on_a_bound(int n) {
  int numbers[8];
  fill(numbers, n);
}

// proved
// requires owned(x)
void reuses_the_predicate(struct node *x) {
  while (x) {
    struct node *next = x->next;
    free(x);
    x = next;
  }
}
