#include <stdlib.h>
#include <sys/queue.h>

struct link {
  struct link *next, *prev;
};

// unknown
// fails never
void clear_ring(struct link *head) {
  while (head->next != head) {
    struct link *first = head->next;
    first->prev->next = first->next;
    first->next->prev = first->prev;
    free(first);
  }
}

// refuted memory: after it was freed
void clear_ring_too_early(struct link *head) {
  for (struct link *each = head->next; each != head; each = each->next) {
    each->prev->next = each->next;
    each->next->prev = each->prev;
    free(each);
  }
}

struct job {
  LIST_ENTRY(job) siblings;
};
LIST_HEAD(jobs, job);

// unknown
// fails never
void drain_jobs(struct jobs *jobs) {
  for (struct job *job; (job = LIST_FIRST(jobs));) LIST_REMOVE(job, siblings);
}
