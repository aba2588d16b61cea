#include <stdlib.h>

struct link {
  struct link *back, *forth;
};

// proved
// requires sll(l)
// ensures dll(l, before)
void add_back_links(struct link *l, struct link *before) {
  if (l) {
    l->back = before;
    add_back_links(l->forth, l);
  }
}

// proved
// requires dll(l, NULL)
struct link *drop_last(struct link *l) {
  if (!l) return NULL;
  struct link *last = l;
  while (last->forth) last = last->forth;
  if (last->back) last->back->forth = NULL;
  else l = NULL;
  free(last);
  return l;
}

struct node {
  int key;
  struct node *up, *low, *high, *thread;
};

// proved
// requires tree(n)
// ensures emp
// ends tree(n) gets shorter
void fell(struct node *n) {
  if (!n) return;
  fell(n->low);
  fell(n->high);
  free(n);
}

// proved
// requires tree(n)
// ensures tree(\result)
struct node *insert(struct node *n, int key) {
  if (!n) {
    n = calloc(1, sizeof *n);
    if (n) n->key = key;
  } else if (key < n->key) {
    n->low = insert(n->low, key);
  } else {
    n->high = insert(n->high, key);
  }
  return n;
}

// proved
// requires full_tree(n)
// ensures tll(n, up, \result, after)
struct node *thread_leaves(struct node *n, struct node *up, struct node *after) {
  n->up = up;
  if (n->high) return thread_leaves(n->low, n, thread_leaves(n->high, n, after));
  n->thread = after;
  return n;
}

struct folder {
  struct folder *first_child, *sibling;
  char *name;
};

// proved
// ensures emp
void remove_folders(struct folder *f) {
  while (f) {
    struct folder *next = f->sibling;
    remove_folders(f->first_child);
    free(f->name);
    free(f);
    f = next;
  }
}

struct flagged {
  struct flagged *left;
  unsigned char has_left;
};

// proved
struct flagged *leftmost(struct flagged *f) {
  while (f->has_left) f = f->left;
  return f;
}

// refuted memory: after it was freed
void fell_top_down(struct node *n) {
  if (!n) return;
  free(n);
  fell_top_down(n->low);
}

struct tower {
  struct tower *step, *leap;
};

// proved
// requires lseg(t, stop)
static int steps_to(const struct tower *t, const struct tower *stop) {
  return t == stop || steps_to(t->step, stop);
}

// proved
// requires tower_list(t)
int is_skip_list(const struct tower *t) {
  for (; t; t = t->leap)
    if (!steps_to(t->step, t->leap)) return 0;
  return 1;
}
