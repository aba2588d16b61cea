// flags: --entry nested --entry tagged --entry queue --entry late --entry drifts --entry tree
#include <stdlib.h>
#include <sys/queue.h>

int __VERIFIER_nondet_int(void);

static void *allocate(size_t size) {
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

struct item {
  struct item *next;
  struct row *row;
};

struct row {
  struct item *items;
  struct row *next, *prev;
};

// proved
void nested(void) {
  struct row *rows = NULL;
  for (int left = __VERIFIER_nondet_int(); left > 0; left--) {
    struct row *row = allocate(sizeof *row);
    *row = (struct row){NULL, rows, NULL};
    if (rows) rows->prev = row;
    rows = row;
    for (int more = __VERIFIER_nondet_int(); more > 0; more--) {
      struct item *item = allocate(sizeof *item);
      *item = (struct item){row->items, row};
      row->items = item;
    }
  }
  while (rows) {
    struct row *row = rows;
    rows = row->next;
    while (row->items) {
      struct item *item = row->items;
      item->row->items = item->next;
      free(item);
    }
    free(row);
  }
}

struct token {
  enum { WORD, END } kind;
  struct token *next;
};

// proved
void tagged(void) {
  struct token *first = allocate(sizeof *first);
  first->kind = END;
  for (int left = __VERIFIER_nondet_int(); left > 0; left--) {
    struct token *word = allocate(sizeof *word);
    *word = (struct token){WORD, first};
    first = word;
  }
  while (first->kind != END) {
    struct token *word = first;
    first = word->next;
    free(word);
  }
  free(first);
}

struct job {
  int id;
  TAILQ_ENTRY(job) entry;
};

// proved
void queue(void) {
  TAILQ_HEAD(, job) jobs = TAILQ_HEAD_INITIALIZER(jobs);
  for (int left = __VERIFIER_nondet_int(); left > 0; left--) {
    struct job *job = allocate(sizeof *job);
    TAILQ_INSERT_TAIL(&jobs, job, entry);
  }
  for (struct job *job; (job = TAILQ_FIRST(&jobs)); free(job)) TAILQ_REMOVE(&jobs, job, entry);
}

struct fork {
  struct fork *left, *right;
};

static struct fork *grow(int depth) {
  if (depth <= 0 || __VERIFIER_nondet_int()) return NULL;
  struct fork *fork = allocate(sizeof *fork);
  fork->left = grow(depth - 1);
  fork->right = grow(depth - 1);
  return fork;
}

static void fell(struct fork *fork) {
  if (!fork) return;
  fell(fork->left);
  fell(fork->right);
  free(fork);
}

// proved
void tree(void) { fell(grow(__VERIFIER_nondet_int())); }

// refuted memory
void late(void) {
  int n = __VERIFIER_nondet_int();
  char *bytes = allocate(70000);
  for (int i = 0; i < n; i++) bytes[i] = 0;
  free(bytes);
}

// refuted termination
void drifts(void) {
  unsigned x = 1;
  while (x % 2) x += 2 * (unsigned)__VERIFIER_nondet_int();
}
