#include <stdlib.h>
#include <string.h>

struct entry {
  unsigned key;
  struct entry *next;
};

// proved
// requires items |-> char *[length] * each(optional_char, items, items + 8 * length) && length >= n
void free_all(char **items, int n) {
  for (int i = 0; i < n; i++) free(items[i]);
}

// proved
int longest(const struct entry *const *entries, int n) {
  int best = 0;
  for (int i = 0; i < n; i++)
    if (entries[i]->key > entries[best]->key) best = i;
  return best;
}

// proved
struct entry *look_up(struct entry **buckets, unsigned size, unsigned key) {
  struct entry *e = buckets[key % size];
  while (e && e->key != key) e = e->next;
  return e;
}

// proved
void matrix(unsigned short rows) {
  int **cells = malloc(rows * sizeof *cells);
  if (!cells) return;
  int made = 0;
  for (; made < rows; made++) {
    int *row = malloc(40);
    if (!row) break;
    cells[made] = row;
  }
  while (made > 0) free(cells[--made]);
  free(cells);
}

// proved
void table(int count) {
  struct entry **buckets = calloc(64, sizeof *buckets);
  if (!buckets) return;
  for (int i = 0; i < count; i++) {
    struct entry *e = malloc(sizeof *e);
    if (!e) break;
    e->key = (unsigned)rand();
    struct entry **bucket = &buckets[e->key % 64];
    e->next = *bucket;
    *bucket = e;
  }
  for (int i = 0; i < 64; i++)
    for (struct entry *e = buckets[i], *next; e; e = next) {
      next = e->next;
      free(e);
    }
  free(buckets);
}

// unknown leaks
void forgets_row_nine_hundred(unsigned short rows) {
  int **cells = malloc(rows * sizeof *cells);
  if (!cells) return;
  for (int i = 0; i < rows; i++)
    if (!(cells[i] = malloc(40))) abort();
  for (int i = 0; i < rows; i++)
    if (i != 900) free(cells[i]);
  free(cells);
}

// refuted memory: freed twice
void frees_row_nine_hundred_twice(unsigned short rows) {
  int **cells = malloc(rows * sizeof *cells);
  if (!cells) return;
  for (int i = 0; i < rows; i++)
    if (!(cells[i] = malloc(40))) abort();
  for (int i = 0; i < rows; i++) free(cells[i == 900 ? 899 : i]);
  free(cells);
}
