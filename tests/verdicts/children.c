// Structures whose nodes hold arrays: of their children, or of data.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct trie {
  struct trie *children[26];
  bool is_word;
};

struct element {
  struct element **children;
  size_t count;
  unsigned weight;
};

struct packet {
  unsigned char *bytes;
  size_t length;
  struct packet *next;
};

// proved
void trie_free(struct trie *t) {
  if (!t) return;
  for (int i = 0; i < 26; i++) trie_free(t->children[i]);
  free(t);
}

// proved
unsigned trie_count(const struct trie *t) {
  unsigned count = t->is_word;
  for (int i = 0; i < 26; i++)
    if (t->children[i]) count += trie_count(t->children[i]);
  return count;
}

// proved
bool trie_has(const struct trie *t, const char *word) {
  for (; *word; word++) {
    if (*word < 'a' || *word > 'z') return false;
    t = t->children[*word - 'a'];
    if (!t) return false;
  }
  return t->is_word;
}

// refuted memory: after it was freed
void trie_free_too_early(struct trie *t) {
  if (!t) return;
  free(t);
  for (int i = 0; i < 26; i++) trie_free_too_early(t->children[i]);
}

// proved
void element_free(struct element *e) {
  for (size_t i = 0; i < e->count; i++) element_free(e->children[i]);
  free(e->children);
  free(e);
}

// proved
unsigned element_weigh(const struct element *e) {
  unsigned weight = e->weight;
  for (size_t i = 0; i < e->count; i++) weight += element_weigh(e->children[i]);
  return weight;
}

// proved
unsigned checksum(const struct packet *p) {
  unsigned sum = 0;
  for (; p; p = p->next)
    for (size_t i = 0; i < p->length; i++) sum += p->bytes[i];
  return sum;
}

// proved
const struct packet *find(const struct packet *p, const void *key, size_t length) {
  while (p && (p->length != length || memcmp(p->bytes, key, length) != 0)) p = p->next;
  return p;
}

// unknown
unsigned element_weigh_for_ever(const struct element *e) {
  unsigned weight = e->weight;
  for (size_t i = 0; i < e->count; i++)
    weight += element_weigh_for_ever(i == 7 ? e : e->children[i]);
  return weight;
}

// unknown
void element_free_one_twice(struct element *e) {
  for (size_t i = 0; i < e->count; i++) element_free_one_twice(e->children[i == 900 ? 0 : i]);
  free(e->children);
  free(e);
}

// unknown
void trie_free_but_the_last(struct trie *t) {
  if (!t) return;
  for (int i = 0; i < 25; i++) trie_free_but_the_last(t->children[i]);
  free(t);
}

// refuted termination
unsigned trie_grow_for_ever(struct trie *t) {
  unsigned count = 0;
  for (int i = 0; i < 26; i++) {
    if (!t->children[i] && !(t->children[i] = calloc(1, sizeof *t))) abort();
    count += trie_grow_for_ever(t->children[i]);
  }
  return count;
}
