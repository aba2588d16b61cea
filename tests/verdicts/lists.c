#include <stdlib.h>

struct cell {
  long key;
  struct cell *link;
};

// proved
// requires c |-> {link: link}
// ensures c |-> {link: link} && \result == link
struct cell *successor(struct cell *c) {
  return c->link;
}

// proved
// requires sll(c)
// ensures emp
// ends sll(c) gets shorter
void dispose(struct cell *c) {
  for (struct cell *rest; c; c = rest) {
    rest = c->link;
    free(c);
  }
}

// proved
// requires sll(from)
// ensures sll(\result)
struct cell *flip(struct cell *from) {
  struct cell *to = NULL;
  while (from) {
    struct cell *moved = from;
    from = from->link;
    moved->link = to;
    to = moved;
  }
  return to;
}

// proved
// requires sll(c) && size(sll(c)) <= 2147483647
int count(const struct cell *c) {
  int n = 0;
  for (; c; c = c->link) n++;
  return n;
}

// proved
// requires sll(a) * sll(b) && b != NULL && size(sll(b)) >= size(sll(a))
void copy_keys(const struct cell *a, struct cell *b) {
  for (; a; a = a->link, b = b->link) b->key = a->key;
}

// proved
// requires sll(c) && c != NULL && size(sll(c)) > n
long key_at(const struct cell *c, int n) {
  while (n > 0) {
    c = c->link;
    n--;
  }
  return c->key;
}

// proved
void remove_key(struct cell **at, long key) {
  while (*at) {
    struct cell *c = *at;
    if (c->key == key) {
      *at = c->link;
      free(c);
    } else {
      at = &c->link;
    }
  }
}

// proved
// ensures sll(\result)
struct cell *merge(struct cell *a, struct cell *b) {
  if (!a) return b;
  if (!b) return a;
  if (b->key < a->key) {
    b->link = merge(a, b->link);
    return b;
  }
  a->link = merge(a->link, b);
  return a;
}

// proved
// requires emp
// ensures sll(\result)
struct cell *make(unsigned n) {
  struct cell *list = NULL;
  for (; n > 0; n--) {
    struct cell *c = malloc(sizeof *c);
    if (!c) break;
    *c = (struct cell){n, list};
    list = c;
  }
  return list;
}

// proved
// requires emp
// ensures emp
void make_and_dispose(unsigned n) { dispose(flip(make(n))); }

// proved
// requires start |-> {link: link} * lseg(link, start)
void clear_ring(struct cell *start) {
  for (struct cell *c = start->link; c != start; c = c->link) c->key = 0;
}

// proved
// requires sll(c) && callback(visit) && visit != NULL
void for_each(const struct cell *c, void (*visit)(long)) {
  for (; c; c = c->link) visit(c->key);
}

// refuted memory: after it was freed
void dispose_carelessly(struct cell *c) {
  for (; c; c = c->link) free(c);
}

// refuted memory: null
long find_or_crash(const struct cell *c, long key) {
  while (c && c->key != key) c = c->link;
  return c->key;
}

// refuted termination
void skip_zeros(const struct cell *c) {
  while (c)
    if (c->key == 0) c = c->link;
}

// refuted memory
void crash_on_second(struct cell *c) {
  struct cell *seen = NULL;
  for (; c; c = c->link) {
    free(seen);
    if (!seen) seen = malloc(sizeof *seen);
    if (!seen) abort();
  }
  free(seen);
}

// refuted memory: null
struct cell *push_unchecked(struct cell *rest) {
  struct cell *c = malloc(sizeof *c);
  c->link = rest;
  return c;
}
