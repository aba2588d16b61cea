// A binary search tree is the set of its keys.
#include <stdbool.h>
#include <stdlib.h>

struct tree {
  struct tree *left, *right;
  int key;
};

/*@ predicate bst(struct tree *t, set<integer> keys) =
      t == \null ? keys == \empty
                 : t |-> heap {left: l, right: r, key: k} * bst(l, less) * bst(r, more) &&
                   keys == \union(less, k, more) &&
                   (\forall integer v; v \in less ==> v < k) &&
                   (\forall integer v; v \in more ==> v > k);
*/

/*@ requires bst(t, keys);
    ensures bst(t, keys) && (\result <==> key \in keys); */
bool contains(const struct tree *t, int key) {
  while (t && t->key != key) t = key < t->key ? t->left : t->right;
  return t;
}

// Fails only if malloc does.
/*@ requires link |-> t * bst(t, keys);
    ensures link |-> u * bst(u, \result ? \union(keys, key) : keys); */
bool insert(struct tree **link, int key) {
  while (*link) {
    if ((*link)->key == key) return true;
    link = key < (*link)->key ? &(*link)->left : &(*link)->right;
  }
  *link = malloc(sizeof **link);
  if (*link) **link = (struct tree){NULL, NULL, key};
  return *link;
}

/*@ requires bst(t, keys);
    ensures emp; */
void destroy(struct tree *t) {
  if (!t) return;
  destroy(t->left);
  destroy(t->right);
  free(t);
}

//@ ensures \result;
bool finds_what_was_inserted(int a, int b) {
  struct tree *t = NULL;
  bool holds = !insert(&t, a) || contains(t, b) == (a == b);
  destroy(t);
  return holds;
}
