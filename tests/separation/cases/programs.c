// Everyday functions on queues, lists, trees and arrays.
#include "../../../examples/contracts/list.h"

#include <string.h>

/*@ predicate path(struct node *x, struct node *y, \list<integer> s) =
      (x == y && s == \Nil) || (x |-> heap {next: n, key: k} * path(n, y, t) && s == \Cons(k, t));

    logic \list<integer> merged(\list<integer> a, \list<integer> b) =
      a == \Nil ? b : b == \Nil ? a
      : \head(a) <= \head(b) ? \Cons(\head(a), merged(\tail(a), b))
                             : \Cons(\head(b), merged(a, \tail(b)));

    logic \list<integer> without(integer v, \list<integer> s) =
      s == \Nil ? \Nil
      : \head(s) == v ? without(v, \tail(s)) : \Cons(\head(s), without(v, \tail(s)));
*/

// proved
/*@ lemma merged_count: \forall \list<integer> a, b, integer v;
      count(v, merged(a, b)) == count(v, a) + count(v, b); */

struct queue {
  struct node *first, *last;
  size_t length;
};

/*@ predicate queue(struct queue *q, \list<integer> s) =
      q |-> {first: f, last: l, length: \length(s)} *
      (f == \null ? s == \Nil
                  : path(f, l, t) * l |-> heap {next: \null, key: k} && s == (t ^ [| k |])); */

/*@ requires queue(q, s) && \length(s) < 1000;
    ensures queue(q, \result ? (s ^ [| key |]) : s); */
// proved
bool enqueue(struct queue *q, int key) {
  struct node *n = malloc(sizeof *n);
  if (!n) return false;
  n->next = NULL;
  n->key = key;
  if (q->first) q->last->next = n;
  else q->first = n;
  q->last = n;
  q->length++;
  return true;
}

/*@ requires queue(q, s) && s != \Nil;
    ensures queue(q, \tail(s)) && \result == \head(s); */
// proved
int dequeue(struct queue *q) {
  struct node *n = q->first;
  int key = n->key;
  q->first = n->next;
  q->length--;
  free(n);
  return key;
}

/*@ requires list(a, s) * list(b, t);
    ensures list(\result, merged(s, t)); */
// proved
struct node *merge(struct node *a, struct node *b) {
  struct node *head, **link = &head;
  /*@ loop invariant list(a, u) * list(b, w) * link |-> ? *
        (list_at(&head, merged(s, t)) up to list_at(link, merged(u, w))); */
  while (a && b) {
    if (a->key <= b->key) *link = a, a = a->next;
    else *link = b, b = b->next;
    link = &(*link)->next;
  }
  *link = a ? a : b;
  return head;
}

/*@ requires list_at(link, s);
    ensures list_at(link, without(key, s)); */
// proved
void remove_all(struct node **link, int key) {
  while (*link) {
    struct node *n = *link;
    if (n->key == key) {
      *link = n->next;
      free(n);
    } else link = &n->next;
  }
}

/*@ requires list(x, s);
    ensures emp; */
// proved
void dispose(struct node *x) {
  while (x) {
    struct node *n = x->next;
    free(x);
    x = n;
  }
}

/*@ requires list(x, s);
    ensures list(x, s) * list(\result, t) && (t == s || t == \Nil); */
// proved
struct node *copy(const struct node *x) {
  if (!x) return NULL;
  struct node *n = malloc(sizeof *n);
  if (!n) return NULL;
  n->key = x->key;
  n->next = copy(x->next);
  if (x->next && !n->next) {
    free(n);
    return NULL;
  }
  return n;
}

/*@ requires list(x, s);
    ensures list(x, s) && (\result <==> sorted(s)); */
// proved
bool is_sorted(struct node *x) {
  if (!x) return true;
  for (struct node *p = x; p->next; p = p->next)
    if (p->key > p->next->key) return false;
  return true;
}

/*@ requires list(x, s) && 0 <= i < \length(s);
    ensures list(x, s) && \result == s[i]; */
// proved
int nth(struct node *x, int i) {
  while (i--) x = x->next;
  return x->key;
}

/*@ requires list_at(link, s) * n |-> heap {key: k} && sorted(s);
    ensures list_at(link, t) && sorted(t);
    ensures \forall integer v; count(v, t) == count(v, s) + (v == k ? 1 : 0);
    ensures \forall integer low; low <= k && ascends(low, s) ==> ascends(low, t); */
// proved
void link_in(struct node **link, struct node *n) {
  while (*link && (*link)->key < n->key) link = &(*link)->next;
  n->next = *link;
  *link = n;
}

/*@ requires list(x, s);
    ensures list(\result, r) && sorted(r);
    ensures \forall integer v; count(v, r) == count(v, s); */
// proved
struct node *insertion_sort(struct node *x) {
  struct node *out = NULL;
  //@ loop invariant list(x, a) * list(out, b) && sorted(b);
  while (x) {
    struct node *n = x->next;
    link_in(&out, x);
    x = n;
  }
  return out;
}

struct tree {
  struct tree *left, *right;
  int key;
};

/*@ predicate bst(struct tree *t, set<integer> keys) =
      t == \null ? keys == \empty
                 : t |-> heap {left: l, right: r, key: k} * bst(l, less) * bst(r, more) &&
                   keys == \union(less, k, more) &&
                   (\forall integer v; v \in less ==> v < k) &&
                   (\forall integer v; v \in more ==> v > k); */

/*@ requires link |-> t * bst(t, keys) && t != \null;
    ensures link |-> u * bst(u, \diff(keys, {\result})) && \result \in keys;
    ensures \forall integer v; v \in keys ==> \result <= v; */
// proved
int take_least(struct tree **link) {
  while ((*link)->left) link = &(*link)->left;
  struct tree *t = *link;
  int k = t->key;
  *link = t->right;
  free(t);
  return k;
}

/*@ requires bst(t, keys);
    ensures bst(\result, \diff(keys, {key})); */
// proved
struct tree *delete (struct tree *t, int key) {
  if (!t) return t;
  if (key < t->key) t->left = delete (t->left, key);
  else if (key > t->key) t->right = delete (t->right, key);
  else if (t->right) t->key = take_least(&t->right);
  else {
    struct tree *l = t->left;
    free(t);
    return l;
  }
  return t;
}

/*@ requires a |-> int[n] && \forall integer i, j; 0 <= i < j < n ==> a[i] <= a[j];
    ensures a |-> int[n] && \result < n;
    ensures \result >= 0 ? a[\result] == v : \forall integer i; 0 <= i < n ==> a[i] != v; */
// proved
int search(const int *a, int n, int v) {
  int lo = 0, hi = n;
  /*@ loop invariant 0 <= lo <= hi <= n;
      loop invariant \forall integer i; 0 <= i < n && a[i] == v ==> lo <= i < hi; */
  while (lo < hi) {
    int m = lo + (hi - lo) / 2;
    if (a[m] == v) return m;
    if (a[m] < v) lo = m + 1;
    else hi = m;
  }
  return -1;
}

/*@ requires a |-> int[n];
    ensures a |-> int[n]; */
// proved
void by_pointer(int *a, size_t n) {
  for (int *p = a; p < a + n; p++) *p = 0;
}

/*@ requires s |-> char[n + 1] && s[n] == 0;
    ensures s |-> char[n + 1] && \result <= n; */
// proved
size_t length(const char *s, size_t n) { return strlen(s); }

struct ring {
  int items[8];
  unsigned head, count;
};

/*@ requires r |-> {head: h, count: c} && h < 8 && c < 8;
    ensures r |-> {head: h, count: c + 1}; */
// proved
void put(struct ring *r, int v) {
  r->items[(r->head + r->count) % 8] = v;
  r->count++;
}

struct pair {
  int a, b;
};

/*@ requires p |-> {a: x, b: y};
    ensures p |-> {a: y, b: x}; */
// proved
void flip(struct pair *p) {
  struct pair t = *p;
  p->a = t.b;
  p->b = t.a;
}

// proved
int main(void) {
  struct queue q = {0};
  if (enqueue(&q, 1)) return dequeue(&q) - 1;
  return 0;
}
