// flags: --pair lock:unlock --pair disable:enable --pair spin:unspin --property memory
struct mutex {
  int word;
};
struct node {
  struct node *next;
  struct mutex mutex;
};
int lock(struct mutex *);
int unlock(struct mutex *);
void disable(void);
void enable(void);
int __VERIFIER_nondet_int(void);
struct mutex first, second;

// proved
// ends i - j falls, given n >= 0 && m >= 1
void releases_after_loop(int i, int j, int n, int m) {
  if (n < 0 || m < 1) return;
  for (;;) {
    lock(&first);
    while (i - j >= 1) i -= n, j += m;
    unlock(&first);
  }
}

// refuted contracts: the function returns here
int returns_early(int x) {
  lock(&first);
  if (x < 0) return -1;
  unlock(&first);
  return 0;
}

// refuted contracts: the function returns here
void skips_release(int n) {
  for (int i = 0; i < n; i++) {
    lock(&first);
    if (__VERIFIER_nondet_int()) continue;
    unlock(&first);
  }
}

// proved
void hand_over_hand(struct node *at) {
  lock(&at->mutex);
  for (struct node *next; (next = at->next); at = next) {
    lock(&next->mutex);
    unlock(&at->mutex);
  }
  unlock(&at->mutex);
}

// proved
void correlated(int wanted) {
  if (wanted) lock(&first);
  for (int i = 0; i < 10; i++) continue;
  if (wanted) unlock(&first);
}

// proved
void nested(struct mutex *a, struct mutex *b) {
  disable();
  lock(a);
  lock(b);
  unlock(a);
  enable();
  unlock(b);
}

// refuted contracts: not released by 'unlock'
void releases_another(void) {
  lock(&first);
  unlock(&second);
}

// refuted contracts: not released by 'enable'
void releases_by_another_pair(void) {
  disable();
  unlock(0);
}

// refuted contracts: this loop never ends
void hangs_while_holding(void) {
  lock(&first);
  while (__VERIFIER_nondet_int()) continue;
  unlock(&first);
}

// proved
void hangs_while_free(void) {
  while (__VERIFIER_nondet_int()) continue;
  lock(&first);
  unlock(&first);
}

// proved
void lets_go_each_round(void) {
  lock(&first);
  while (__VERIFIER_nondet_int()) {
    unlock(&first);
    lock(&first);
  }
  unlock(&first);
}

// refuted contracts: this loop never ends
void mark_is_no_excuse(void) {
  lock(&first);
  for (;;) { /* surefoot: forever */
    lock(&second);
    unlock(&second);
  }
}

// proved
void visits_each(struct node *list) {
  for (; list; list = list->next) {
    lock(&list->mutex);
    unlock(&list->mutex);
  }
}

// proved
// note what it holds when it returns is for its caller to release
void take(struct mutex *mutex) { /* surefoot: holding */
  lock(mutex);
}

// proved
void give(struct mutex *mutex) { unlock(mutex); }

// proved
void uses_helpers(void) {
  take(&first);
  give(&first);
}

// refuted contracts
void forgets_helper(void) { take(&first); }

// unknown contracts: the result of lock() is read
int tries(void) {
  if (lock(&first)) return -1;
  return unlock(&first);
}

// proved
void spin(int *word) { *word = 1; }

// proved
void unspin(int *word) { *word = 0; }

// refuted contracts: not released by 'unspin'
void with_bodies(int *word, int skip) {
  spin(word);
  if (!skip) unspin(word);
}

// proved
void descends(unsigned n) {
  if (n) descends(n - 1);
}

// proved
void recurses_while_holding(unsigned n) {
  lock(&first);
  descends(n);
  unlock(&first);
}

// proved
void never_returns(void) { never_returns(); }

// refuted contracts: this recursion never ends
void recurses_for_ever_while_holding(void) {
  lock(&first);
  never_returns();
  unlock(&first);
}

// refuted contracts: this loop never ends
int main(void) {
  lock(&first);
  for (unsigned long i = 1; i != 0; i += 2) continue;
  unlock(&first);
}
