#include "jobs.h"

void drain(struct job *list) {
  while (list) pop(&list);
}
