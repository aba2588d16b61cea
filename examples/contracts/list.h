// Singly linked lists, and the sequence of keys that each holds.
#include <stdbool.h>
#include <stdlib.h>

struct node {
  struct node *next;
  int key;
};

/*@ predicate list(struct node *x, \list<integer> s) =
      x == \null ? s == \Nil
                 : x |-> heap {next: n, key: k} * list(n, t) && s == \Cons(k, t);

    // The list that a variable or a member points to.
    predicate list_at(struct node **link, \list<integer> s) = link |-> x * list(x, s);

    logic integer count(integer v, \list<integer> s) =
      s == \Nil ? 0 : (\head(s) == v ? 1 : 0) + count(v, \tail(s));

    // No key is less than `low` or than the one before it.
    predicate ascends(integer low, \list<integer> s) =
      s == \Nil || (low <= \head(s) && ascends(\head(s), \tail(s)));

    predicate sorted(\list<integer> s) = s == \Nil || ascends(\head(s), \tail(s));
*/
