// Loops that walk along a list: with segments, and with holes.
#include "../../../examples/contracts/list.h"

/*@ predicate segment(struct node *x, struct node *y, \list<integer> s) =
      x == y ? s == \Nil : x |-> heap {next: n, key: k} * segment(n, y, t) && s == \Cons(k, t);

    // This one may have a cycle.
    predicate path(struct node *x, struct node *y, \list<integer> s) =
      (x == y && s == \Nil) || (x |-> heap {next: n, key: k} * path(n, y, t) && s == \Cons(k, t));

    predicate chain(struct node *x, integer length) =
      x == \null ? length == 0 : x |-> {next: n} * chain(n, length - 1);
*/

/*@ requires list(x, s) && \length(s) <= 1000;
    ensures list(x, s) && \result == \length(s); */
// proved
int length_by_segment(struct node *x) {
  int n = 0;
  //@ loop invariant segment(x, p, a) * list(p, b) && s == (a ^ b) && n == \length(a);
  for (struct node *p = x; p; p = p->next) n++;
  return n;
}

/*@ requires list(x, s) && \length(s) <= 1000;
    ensures list(x, s) && \result == \length(s); */
// proved
int length_by_hole(struct node *x) {
  int n = 0;
  //@ loop invariant list(p, b) * (list(x, s) up to list(p, b)) && n + \length(b) == \length(s);
  for (struct node *p = x; p; p = p->next) n++;
  return n;
}

/*@ requires list(x, s) * list(y, t);
    ensures list(\result, s ^ t); */
// proved
struct node *append(struct node *x, struct node *y) {
  if (!x) return y;
  struct node *last = x;
  //@ loop invariant path(x, last, a) * list(last, b) && last != \null && s == (a ^ b);
  while (last->next) last = last->next;
  last->next = y;
  return x;
}

/*@ requires list(x, s) * list(y, t);
    ensures list(\result, s ^ t); */
// proved
struct node *append_by_link(struct node *x, struct node *y) {
  struct node *head = x, **link = &head;
  //@ loop invariant list_at(link, b) * (list_at(&head, s ^ t) up to list_at(link, b ^ t));
  while (*link) link = &(*link)->next;
  *link = y;
  return head;
}

/*@ requires list(x, s);
    ensures list(x, s) && \result == (s != \Nil); */
// unknown contracts: is not proved
int true_but_weak(struct node *x) {
  int has_any = 0;
  //@ loop invariant segment(x, p, a) * list(p, b);
  for (struct node *p = x; p; p = p->next) has_any = 1;
  return has_any;
}

/*@ requires chain(x, n);
    ensures chain(x, n) && \result == (n > 0); */
// proved
int is_inhabited(struct node *x) { return x != NULL; }

/*@ requires chain(x, n) && n >= 2;
    ensures chain(x, n); */
// proved
struct node *third(struct node *x) {
  return x->next->next;
}

/*@ requires chain(x, n) && n >= 1;
    ensures chain(x, n); */
// refuted memory: null
struct node *third_too_soon(struct node *x) {
  return x->next->next;
}

/*@ requires list(x, s);
    ensures list(x, s); */
// unknown contracts: is not established
void wrong_at_first(struct node *x) {
  //@ loop invariant segment(x, p, a) * list(p, b) && s == (a ^ b) && a != \Nil;
  for (struct node *p = x; p; p = p->next) {
  }
}

/*@ requires list(x, s);
    ensures list(x, s); */
// unknown contracts: is not preserved
void wrong_later(struct node *x) {
  //@ loop invariant list(p, b) * (list(x, s) up to list(p, b)) && b == s;
  for (struct node *p = x; p; p = p->next) {
  }
}

// A segment may not be closed into a cycle.
/*@ requires segment(x, y, s) * y |-> heap {next: x, key: k} && x != y;
    ensures segment(x, x, s ^ [| k |]); */
// refuted contracts: is false
void cycle_is_no_segment(struct node *x, struct node *y) {}

/*@ requires path(x, y, s) * y |-> heap {next: x, key: k};
    ensures path(x, x, s ^ [| k |]); */
// proved
void cycle_is_a_path(struct node *x, struct node *y) {}

/*@ requires segment(x, y, s) * segment(y, z, t);
    ensures segment(x, z, s ^ t); */
// refuted contracts: is false
void end_may_lie_within(struct node *x, struct node *y, struct node *z) {}
