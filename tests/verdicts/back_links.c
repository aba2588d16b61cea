#include <stdlib.h>
#include <sys/queue.h>

struct link {
  struct link *next, *prev;
};

// proved
// requires head |-> {next: next} * dlseg(next, head, head, p)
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

// proved
void drain_jobs(struct jobs *jobs) {
  for (struct job *job; (job = LIST_FIRST(jobs));) LIST_REMOVE(job, siblings);
}

struct order {
  int is_done;
  TAILQ_ENTRY(order) queue;
};
TAILQ_HEAD(orders, order);

// proved
// requires orders |-> {tqh_first: tqh_first} * dll(tqh_first, orders)
void drop_what_is_done(struct orders *orders) {
  for (struct order *order = TAILQ_FIRST(orders), *next; order; order = next) {
    next = TAILQ_NEXT(order, queue);
    if (!order->is_done) continue;
    TAILQ_REMOVE(orders, order, queue);
    free(order);
  }
}

struct server {
  struct client *first;
};

struct client {
  struct server *server;
  struct client *next;
};

// proved
// requires server |-> {first: first} * client_list(first, server)
void disconnect_all(struct server *server) {
  while (server->first) {
    struct client *client = server->first;
    client->server->first = client->next;
    free(client);
  }
}

struct window {
  struct window *parent, *child, *sibling;
};

// proved
void close_children(struct window *window) {
  while (window->child) {
    struct window *child = window->child;
    child->parent->child = child->sibling;
    free(child);
  }
}
