// Merge sort leaves a sorted permutation of the list, in the same cells.
#include "list.h"

/*@ requires list(a, s) * list(b, t) && sorted(s) && sorted(t);
    ensures list(\result, r) && sorted(r);
    ensures \forall integer v; count(v, r) == count(v, s) + count(v, t);
    ensures \forall integer low; ascends(low, s) && ascends(low, t) ==> ascends(low, r); */
static struct node *merge(struct node *a, struct node *b) {
  if (!a) return b;
  if (!b) return a;
  if (a->key <= b->key) {
    a->next = merge(a->next, b);
    return a;
  }
  b->next = merge(a, b->next);
  return b;
}

// Unlinks every second node, and returns the list of those.
/*@ requires list(x, s);
    ensures list(x, odd) * list(\result, even);
    ensures \length(even) == \length(s) / 2 && \length(odd) == \length(s) - \length(even);
    ensures \forall integer v; count(v, s) == count(v, odd) + count(v, even); */
static struct node *split(struct node *x) {
  if (!x || !x->next) return NULL;
  struct node *second = x->next;
  x->next = second->next;
  second->next = split(second->next);
  return second;
}

/*@ requires list(x, s);
    ensures list(\result, r) && sorted(r);
    ensures \forall integer v; count(v, r) == count(v, s); */
struct node *sort(struct node *x) {
  if (!x || !x->next) return x;
  struct node *half = split(x);
  return merge(sort(x), sort(half));
}
