// Globals that the precondition does not describe, and output.
#include "../../../examples/contracts/list.h"

#include <errno.h>
#include <stdio.h>

static const int primes[] = {2, 3, 5};
int is_verbose;

/*@ requires list(x, s);
    ensures list(x, s); */
// proved
void print(const struct node *x) {
  for (; x; x = x->next) printf("%d\n", x->key);
  if (is_verbose) puts("done");
}

/*@ requires list(x, s);
    ensures list(x, s); */
// proved
void complain(const struct node *x) {
  if (!x) fprintf(stderr, "the list is empty\n");
  errno = EINVAL;
  print(x);
}

/*@ requires list(x, s) && i < 3;
    ensures list(x, s); */
// proved
int looks_up(struct node *x, unsigned i) { return primes[i]; }

/*@ requires list(x, s) && i <= 3;
    ensures list(x, s); */
// refuted memory: out of bounds
int looks_too_far(struct node *x, unsigned i) { return primes[i]; }

/*@ requires list(x, s);
    ensures list(x, s) && \result == 0; */
// unknown contracts: is not proved
int trusts_the_initial_value(struct node *x) { return is_verbose; }

// The pointer may be to the global.
/*@ requires p |-> 0 * list(x, s);
    ensures p |-> 0 * list(x, s); */
// unknown memory: owns no such memory
void writes_behind_its_back(int *p, struct node *x) { is_verbose = 1; }
