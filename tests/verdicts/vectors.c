#include <stdlib.h>
#include <string.h>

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

struct text {
  char *bytes;
  size_t length, room;
};

// proved
int text_append(struct text *text, const char *more) {
  size_t added = strlen(more);
  if (text->length + added + 1 > text->room) {
    size_t room = text->room ? text->room : 16;
    while (room < text->length + added + 1) room *= 2;
    char *bytes = realloc(text->bytes, room);
    if (!bytes) return -1;
    text->bytes = bytes;
    text->room = room;
  }
  memcpy(text->bytes + text->length, more, added + 1);
  text->length += added;
  return 0;
}

// proved
static int text_push(struct text *text, char c) {
  if (text->length == text->room) {
    size_t room = text->room ? 2 * text->room : 8;
    char *bytes = realloc(text->bytes, room);
    if (!bytes) return -1;
    text->bytes = bytes;
    text->room = room;
  }
  text->bytes[text->length++] = c;
  return 0;
}

// proved
int text_pad(struct text *text, int n) {
  for (int i = 0; i < n; i++)
    if (text_push(text, ' ')) return -1;
  return 0;
}
