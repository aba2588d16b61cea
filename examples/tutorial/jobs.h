#pragma once

struct job {
  struct job *next;
  int priority;
};

/* Removes the first job and returns its priority, or returns -1 if there is none. */
int pop(struct job **list);
