// Union-find with ranks and path compression, on cells from malloc that point to one another.
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

struct cell {
  struct cell *parent; // the cell itself, in a root
  long rank;
};

// `rep` maps each cell to the root of its class. Ranks rise along links, which is why `find` ends.
// None exceeds the number of unions so far, which is why they do not overflow.
/*@ predicate forest(set<struct cell *> cells, map<struct cell *, struct cell *> rep,
                     integer unions) =
      (\forall struct cell *c; c \in cells ==> c |-> heap {parent: _, rank: _}) && 0 <= unions &&
      \forall struct cell *c; c \in cells ==>
        rep[c] \in cells && rep[rep[c]] == rep[c] && rep[c]->parent == rep[c] &&
        c->parent \in cells && rep[c->parent] == rep[c] && c->rank <= unions &&
        (c->parent == c ? rep[c] == c : c->rank < c->parent->rank && c->rank < rep[c]->rank);
*/

/*@ requires forest(cells, rep, n);
    ensures \result == \null ? forest(cells, rep, n)
          : forest(\union(cells, \result), {rep \with [\result] = \result}, n);
    ensures !(\result \in cells); */
struct cell *make(void) {
  struct cell *x = malloc(sizeof *x);
  if (x) *x = (struct cell){x, 0};
  return x;
}

/*@ requires forest(cells, rep, n) && x \in cells;
    decreases n - x->rank;
    ensures forest(cells, rep, n) && \result == rep[x];
    ensures \forall struct cell *c; c \in cells ==> c->rank == \old(c->rank); */
struct cell *find(struct cell *x) {
  if (x->parent != x) x->parent = find(x->parent);
  return x->parent;
}

/*@ requires forest(cells, rep, n) && x \in cells && y \in cells;
    ensures forest(cells, rep, n) && (\result <==> rep[x] == rep[y]); */
bool same(struct cell *x, struct cell *y) { return find(x) == find(y); }

/*@ requires forest(cells, rep, n) && x \in cells && y \in cells && n < LONG_MAX;
    ensures \result == rep[x] || \result == rep[y];
    ensures forest(cells, (\lambda struct cell *c;
                           rep[c] == rep[x] || rep[c] == rep[y] ? \result : rep[c]), n + 1); */
struct cell *unite(struct cell *x, struct cell *y) {
  struct cell *a = find(x), *b = find(y);
  if (a == b) return a;
  if (a->rank < b->rank) return a->parent = b;
  if (a->rank == b->rank) a->rank++;
  return b->parent = a;
}

//@ ensures \result;
bool joins_only_what_is_united(void) {
  //@ assert forest(\empty, (\lambda struct cell *c; c), 0);
  struct cell *a = make(), *b = make(), *c = make();
  bool holds = true;
  if (a && b && c) {
    unite(a, b);
    holds = same(a, b) && !same(a, c);
  }
  free(a);
  free(b);
  free(c);
  return holds;
}
