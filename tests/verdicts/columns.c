// Pointers that repeat: members of the elements of an array, and arrays inside structs.
#include <stdlib.h>
#include <string.h>

struct pair {
  char *key, *value;
  int uses;
};

struct entry {
  unsigned key;
  struct entry *next;
};

struct table {
  int count;
  struct entry *buckets[64];
};

static struct entry *symbols[101];

// proved
const char *look_up(const struct pair *pairs, size_t n, const char *key) {
  for (size_t i = 0; i < n; i++)
    if (strcmp(pairs[i].key, key) == 0) return pairs[i].value;
  return NULL;
}

// proved
// requires pairs |-> heap struct pair[length] * each(optional_char, pairs, pairs + 24 * length, 24) * each(optional_char, pairs + 8, pairs + 24 * length + 8, 24) && n == length
void destroy(struct pair *pairs, size_t n) {
  for (size_t i = 0; i < n; i++) {
    free(pairs[i].key);
    free(pairs[i].value);
  }
  free(pairs);
}

// proved
void note_initials(struct pair *pairs, int n) {
  for (struct pair *p = pairs; p < pairs + n; p++) p->uses = p->key[0];
}

// refuted memory
void read_after_freeing(struct pair *pairs, int n) {
  for (int i = 0; i < n; i++) free(pairs[i].key);
  for (int i = 0; i < n; i++) pairs[i].uses = pairs[i].key[0];
}

// proved
int build_and_drop(int n) {
  if (n < 1 || n > 1000) return 0;
  struct pair *pairs = malloc(n * sizeof *pairs);
  if (!pairs) return 1;
  int i = 0;
  while (i < n && (pairs[i].key = malloc(8))) pairs[i++].uses = 0;
  while (i--) free(pairs[i].key);
  free(pairs);
  return 0;
}

// refuted leaks
int build_and_drop_all_but_one(int n) {
  if (n < 1 || n > 1000) return 0;
  struct pair *pairs = malloc(n * sizeof *pairs);
  if (!pairs) return 1;
  int i = 0;
  while (i < n && (pairs[i].key = malloc(8))) pairs[i++].uses = 0;
  while (i-- > 1) free(pairs[i].key);
  free(pairs);
  return 0;
}

// proved
struct entry *find(struct table *table, unsigned key) {
  struct entry *e = table->buckets[key % 64];
  while (e && e->key != key) e = e->next;
  return e;
}

// proved
struct entry *find_symbol(unsigned key) {
  for (struct entry *e = symbols[key % 101]; e; e = e->next)
    if (e->key == key) return e;
  return NULL;
}

// proved
void clear(struct table *table) {
  for (int i = 0; i < 64; i++)
    while (table->buckets[i]) {
      struct entry *first = table->buckets[i];
      table->buckets[i] = first->next;
      free(first);
    }
}

// proved
void sort_words(char **words, int n) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if (strcmp(words[i], words[j]) > 0) {
        char *held = words[i];
        words[i] = words[j];
        words[j] = held;
      }
}

// proved
size_t total_length(char **words) {
  size_t length = 0;
  for (; *words; words++) length += strlen(*words);
  return length;
}

// proved
void free_words(char **words) {
  for (char **word = words; *word; word++) free(*word);
  free(words);
}
