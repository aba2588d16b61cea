#include "jobs.h"
#include <stdlib.h>

struct job *find(struct job *list, int priority) {
  while (list && list->priority != priority) list = list->next;
  return list;
}

void clear(struct job *list) {
  while (list) {
    struct job *rest = list->next;
    free(list);
    list = rest;
  }
}
