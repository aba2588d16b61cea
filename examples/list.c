// Linked lists with no annotations: each function gets its shape, and each loop a reason to end.
#include <stdlib.h>

struct item {
  int value;
  struct item *next;
};

struct item *reverse(struct item *list) {
  struct item *reversed = NULL;
  while (list) {
    struct item *first = list;
    list = first->next;
    first->next = reversed;
    reversed = first;
  }
  return reversed;
}

void destroy(struct item *list) {
  for (struct item *rest; list; list = rest) {
    rest = list->next;
    free(list);
  }
}

int length(const struct item *list) {
  int count = 0;
  for (; list; list = list->next) count++;
  return count;
}
