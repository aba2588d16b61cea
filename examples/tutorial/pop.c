#include "jobs.h"
#include <stdlib.h>

int pop(struct job **list) {
  struct job *first = *list;
  if (!first) return -1;
  *list = first->next;
  free(first);
  return first->priority;
}
