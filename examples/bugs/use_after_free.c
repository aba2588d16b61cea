#include <stdlib.h>

struct item {
  int value;
  struct item *next;
};

void destroy(struct item *list) {
  for (; list; list = list->next) free(list);
}
