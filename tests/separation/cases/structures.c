// Other predicates: doubly linked, nested, mutually recursive and inductive ones.
#include <stdbool.h>
#include <stdlib.h>

struct link {
  struct link *next, *prev;
  long key;
};

/*@ predicate doubly(struct link *x, struct link *before, \list<integer> s) =
      x == \null ? s == \Nil
                 : x |-> heap {next: n, prev: before, key: k} * doubly(n, x, t) && s == \Cons(k, t);

    predicate even(struct link *x) = x == \null || x |-> heap {next: n} * odd(n);
    predicate odd(struct link *x) = x |-> heap {next: n} * even(n);

    inductive keys(struct link *x, \list<integer> s) {
      case none: keys(\null, \Nil);
      case more: \forall struct link *x, *n, integer k, \list<integer> t;
        x |-> heap {next: n, key: k} * keys(n, t) ==> keys(x, \Cons(k, t));
    }

    logic integer sum(\list<integer> s) = s == \Nil ? 0 : \head(s) + sum(\tail(s));
*/

// proved
//@ lemma sum_of_two: \forall \list<integer> a, b; sum(a ^ b) == sum(a) + sum(b);

/*@ requires doubly(x, \null, s);
    ensures \result == \null ? doubly(x, \null, s) : doubly(\result, \null, \Cons(key, s)); */
// proved
struct link *push(struct link *x, long key) {
  struct link *fresh = calloc(1, sizeof *fresh);
  if (!fresh) return NULL;
  fresh->next = x;
  fresh->key = key;
  if (x) x->prev = fresh;
  return fresh;
}

/*@ requires doubly(x, \null, s);
    ensures \result == \null ? doubly(x, \null, s) : doubly(\result, \null, \Cons(key, s)); */
// refuted contracts: is false
struct link *push_one_way(struct link *x, long key) {
  struct link *fresh = malloc(sizeof *fresh);
  if (fresh) *fresh = (struct link){x, NULL, key};
  return fresh;
}

/*@ requires doubly(x, \null, \Cons(first, rest)) * out |-> ?;
    ensures doubly(\result, \null, rest) * out |-> first; */
// proved
struct link *pop(struct link *x, long *out) {
  struct link *next = x->next;
  *out = x->key;
  free(x);
  if (next) next->prev = NULL;
  return next;
}

/*@ requires even(x);
    ensures emp; */
// proved
void free_pairs(struct link *x) {
  while (x) {
    struct link *next = x->next->next;
    free(x->next);
    free(x);
    x = next;
  }
}

/*@ requires keys(x, s) * keys(y, t);
    ensures keys(\result, r) && sum(r) == sum(s) + sum(t); */
struct link *concatenate(struct link *x, struct link *y);

/*@ requires keys(x, s) * keys(y, t);
    ensures keys(\result, s ^ t); */
// proved
struct link *append(struct link *x, struct link *y) {
  if (!x) return y;
  x->next = append(x->next, y);
  return x;
}

// proved
struct link *concatenate(struct link *x, struct link *y) {
  return append(x, y);
}

struct tree {
  struct tree *left, *right;
  struct {
    int key, weight;
  } entry;
};

/*@ predicate tree(struct tree *t, \list<integer> s) =
      t == \null ? s == \Nil
                 : t |-> heap {left: l, right: r, entry: {key: k}} * tree(l, a) * tree(r, b) &&
                   s == (a ^ \Cons(k, b));
*/

/*@ requires tree(t, s);
    ensures tree(t, \reverse(s)); */
// proved
void mirror(struct tree *t) {
  if (!t) return;
  struct tree *left = t->left;
  t->left = t->right;
  t->right = left;
  mirror(t->left);
  mirror(t->right);
}

/*@ requires tree(t, s);
    ensures tree(\result, s); */
// proved
struct tree *rotate(struct tree *t) {
  if (!t || !t->left) return t;
  struct tree *top = t->left;
  t->left = top->right;
  top->right = t;
  return top;
}

/*@ requires tree(t, s) && s != \Nil;
    ensures tree(t, s) && \result == \head(s); */
// proved
int leftmost(const struct tree *t) {
  while (t->left) t = t->left;
  return t->entry.key;
}

/*@ requires tree(t, s);
    ensures tree(t, s); */
// refuted initialization: uninitialised
int weighs_what_is_fresh(struct tree *t) {
  struct tree *fresh = malloc(sizeof *fresh);
  if (!fresh) return 0;
  int result = 0;
  if (fresh->entry.weight) result = 1;
  free(fresh);
  return result;
}

/*@ requires tree(t, s);
    ensures tree(t, s); */
// unknown initialization: not initialised
int weight(struct tree *t) { return t ? t->entry.weight : 0; }
