// Loops whose invariants are inferred, in whole or in part.
#include "../../../examples/contracts/list.h"

/*@ logic integer sum(\list<integer> s) = s == \Nil ? 0 : \head(s) + sum(\tail(s));

    predicate segment(struct node *x, struct node *y, \list<integer> s) =
      x == y ? s == \Nil : x |-> heap {next: n, key: k} * segment(n, y, t) && s == \Cons(k, t);
*/

/*@ requires list(x, s) && \length(s) <= 1000;
    ensures list(x, s) && \result == \length(s); */
// proved
int length(const struct node *x) {
  int n = 0;
  for (const struct node *p = x; p; p = p->next) n++;
  return n;
}

/*@ requires list(x, s) && \length(s) <= 1000;
    ensures list(x, s) && \result == count(key, s); */
// proved
int occurrences(const struct node *x, int key) {
  int n = 0, all = 0;
  for (; x; x = x->next, all++)
    if (x->key == key) n++;
  return n;
}

/*@ requires list(x, s) * list(y, t);
    ensures list(\result, \reverse(s) ^ t); */
// proved
struct node *reverse_onto(struct node *x, struct node *y) {
  struct node *done = y;
  while (x) {
    struct node *next = x->next;
    x->next = done;
    done = x;
    x = next;
  }
  return done;
}

/*@ requires list(x, s) * odd |-> ? * even |-> ?;
    ensures list_at(odd, a) * list_at(even, b);
    ensures \forall integer v; count(v, a) + count(v, b) == count(v, s); */
// proved
void partition(struct node *x, struct node **odd, struct node **even) {
  struct node *odds = NULL, *evens = NULL;
  while (x) {
    struct node *next = x->next;
    if (x->key % 2) x->next = odds, odds = x;
    else x->next = evens, evens = x;
    x = next;
  }
  *odd = odds;
  *even = evens;
}

/*@ requires list(x, s);
    ensures list(x, s); */
// proved
void only_the_shape_is_written(struct node *x) {
  //@ loop invariant segment(x, p, a) * list(p, b);
  for (struct node *p = x; p; p = p->next) {
  }
}

/*@ requires list(x, s) * last |-> ?;
    ensures list(x, s) * last |-> _; */
// proved
void stores_while_it_walks(struct node *x, int *last) {
  *last = 0;
  for (struct node *p = x; p; p = p->next) *last = p->key;
}

/*@ requires list(x, s);
    ensures list(x, t) && \length(t) == \length(s); */
// proved
void clear(struct node *x) {
  for (; x; x = x->next) x->key = 0;
}

/*@ requires list(x, s);
    ensures list(x, s); */
// refuted contracts: is false
void clears_in_secret(struct node *x) {
  int n = 0;
  for (struct node *p = x; p; p = p->next) p->key = n;
}

/*@ requires list(x, s);
    ensures list(\result, t) && \length(t) == \length(s); */
// unknown contracts: no invariant was found
struct node *needs_an_invariant(struct node *x) {
  struct node *head = x;
  x = NULL;
  for (struct node *p = head; p; p = p->next) p->key = x != NULL, x = p;
  return head;
}

/*@ requires list(x, s);
    ensures list(x, s); */
// proved
void ends_with_an_inner_loop(struct node *x, int a, int b) {
  while (a > 0) {
    a--;
    while (b > 0) b--;
  }
}

/*@ requires list(x, s);
    ensures list(x, s) && \result == 0; */
// unknown contracts
int inner_loop_changes_the_result(struct node *x, int a, int b) {
  int result = 0;
  while (a > 0) {
    a--;
    while (b > 100000)
      if (--b == 123456789) result = 1;
  }
  return result;
}
