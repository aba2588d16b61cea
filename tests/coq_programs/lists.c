#include <stdlib.h>

struct node {
  int key;
  struct node *next;
};

struct node *reverse(struct node *list) {
  struct node *done = NULL;
  while (list) {
    struct node *rest = list->next;
    list->next = done;
    done = list;
    list = rest;
  }
  return done;
}

struct node *insert(struct node *list, int key) {
  if (list && list->key < key) {
    list->next = insert(list->next, key);
    return list;
  }
  struct node *fresh = malloc(sizeof *fresh);
  if (!fresh) return list;
  fresh->key = key;
  fresh->next = list;
  return fresh;
}

static struct node *drop_first(struct node *list) {
  struct node *rest = list->next;
  free(list);
  return rest;
}

struct node *drop_small(struct node *list, int least) {
  while (list && list->key < least) list = drop_first(list);
  return list;
}

long weigh(const struct node *list) {
  long total = 0;
  for (; list; list = list->next) total = 3 * total - list->key + (list->key <= 2);
  return total;
}

void copy_keys(struct node *to, const struct node *from) {
  if (!to) return;
  to->key = from->key;
  copy_keys(to->next, from->next);
}
