#include <stdlib.h>

struct node {
  void *data;
  struct node *next;
};

struct list {
  size_t count;
  struct node *head;
};

// proved
// requires list |-> {count: count, head: head} * sll(head) && count == size(sll(head))
void *item_at(const struct list *list, size_t index) {
  if (index >= list->count) return NULL;
  const struct node *node = list->head;
  while (index--) node = node->next;
  return node->data;
}

// proved
// requires list |-> {count: count, head: head} * sll(head) && count == size(sll(head))
void remove_at(struct list *list, size_t index) {
  if (index >= list->count) return;
  struct node **link = &list->head;
  while (index--) link = &(*link)->next;
  struct node *node = *link;
  *link = node->next;
  free(node);
  list->count--;
}

// proved
void destroy(struct list *list) {
  struct node *node = list->head;
  for (size_t left = list->count; left > 0; left--) {
    struct node *next = node->next;
    free(node);
    node = next;
  }
  free(list);
}
