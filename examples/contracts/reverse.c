// Reversing a list in place reverses its sequence of keys.
#include "list.h"

/*@ requires list(x, s);
    ensures list(\result, \reverse(s)); */
struct node *reverse(struct node *x) {
  struct node *done = NULL;
  while (x) {
    struct node *next = x->next;
    x->next = done;
    done = x;
    x = next;
  }
  return done;
}

/*@ requires list(x, s);
    ensures list(\result, s); */
struct node *reverse_twice(struct node *x) {
  return reverse(reverse(x));
}

/*@ requires list(x, s);
    ensures emp; */
void dispose(struct node *x) {
  while (x) {
    struct node *next = x->next;
    free(x);
    x = next;
  }
}
