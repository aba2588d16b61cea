#include <stdlib.h>

struct vector {
  int *p;
  size_t n, room;
};

// proved
// requires v |-> {p: p, n: n} * p |-> int[length] && length >= n
int element(struct vector *v, size_t index) { return index < v->n ? v->p[index] : 0; }

// proved
// requires v |-> {p: p, n: n, room: room} * p |-> heap int[length] && room >= n && length >= room
int append(struct vector *v, int item) {
  if (v->n == v->room) {
    size_t room = v->room ? 2 * v->room : 4;
    int *items = realloc(v->p, room * sizeof *items);
    if (!items) return -1;
    v->p = items;
    v->room = room;
  }
  v->p[v->n++] = item;
  return 0;
}

// unknown
int append_to_old_block(struct vector *v, int item) {
  if (v->n == v->room) {
    int *items = realloc(v->p, (2 * v->room + 1) * sizeof *items);
    if (!items) return -1;
    v->room = 2 * v->room + 1;
  }
  v->p[v->n++] = item;
  return 0;
}
