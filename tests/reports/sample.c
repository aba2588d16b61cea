#include <stdlib.h>

/* Markup in the source stays text: </script><img src=x onerror="document.title='run'"> <!-- */
struct node {
  int key;
  struct node *next;
};

struct queue {
  struct node *head, *tail;
  int size;
};

struct node *push(struct node *list, int key) {
  struct node *cell = malloc(sizeof *cell);
  if (!cell) abort();
  cell->key = key;
  cell->next = list;
  return cell;
}

void rotate(struct queue *queue) {
  struct node *first = queue->head;
  queue->head = first->next;
  queue->tail->next = first;
  queue->tail = first;
  first->next = NULL;
}

struct node *last(struct node *list) {
  while (list->next) list = list->next;
  return list;
}

int second_key(void) {
  struct node *list = NULL;
  for (int i = 0; i < 3; i++) list = push(list, 10 * i);
  struct node *second = list->next;
  list->next = second->next;
  free(second);
  /* é */ return second->key;
}

void forget(void) {
  struct node *list = push(NULL, 1);
  list = push(NULL, 2);
  free(list);
}

int divide_late(void) {
  int n = 300;
  while (n > 0) n--;
  return 1 / n;
}

void spin(void) {
  for (unsigned i = 1; i != 0; i += 2) {
  }
}

int device_ready(void);
int wait_ready(void) { return device_ready(); }
