// A precondition may fix a part of the input only where the code asserts that.
#include <assert.h>
#include <stddef.h>

enum state { IDLE, OPEN, SHUT };

struct channel {
  enum state state;
  int pending;
  struct channel *next;
};

// proved
// requires c |-> {state: state} && state == 1
void shut(struct channel *c) {
  assert(c->state == OPEN);
  c->state = SHUT;
}

// proved
// requires head |-> {next: next} * c |-> {next: NULL}
void link_after(struct channel *head, struct channel *c) {
  assert(c->next == NULL);
  c->next = head->next;
  head->next = c;
}

// proved
// requires a == b
int agree(int a, int b) {
  assert(a == b);
  return a;
}

// refuted assertions
void shut_twice(struct channel *c) {
  shut(c);
  shut(c);
}

// unknown assertions
void miscount(struct channel *c) {
  int seen = 0;
  for (; c; c = c->next) seen = 1;
  assert(seen == 0);
}
