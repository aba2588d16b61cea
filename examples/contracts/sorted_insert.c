// Insertion keeps a list sorted, and adds exactly one key; unless malloc fails.
#include "list.h"

/*@ requires list_at(link, s) && sorted(s);
    ensures list_at(link, t) && sorted(t);
    ensures \forall integer v; count(v, t) == count(v, s) + (\result && v == key ? 1 : 0);
    ensures \forall integer low; low <= key && ascends(low, s) ==> ascends(low, t); */
bool insert(struct node **link, int key) {
  while (*link && (*link)->key < key) link = &(*link)->next;
  struct node *fresh = malloc(sizeof *fresh);
  if (!fresh) return false;
  *fresh = (struct node){*link, key};
  *link = fresh;
  return true;
}
