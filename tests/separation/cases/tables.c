// Arrays of structs.
#include <stdbool.h>
#include <stdlib.h>

struct entry {
  int key;
  long value;
};

struct table {
  struct entry *entries;
  size_t count;
};

/*@ predicate table(struct table *t, \list<integer> keys, \list<integer> values) =
      t |-> {entries: e, count: n} * e |-> heap struct entry[n] && n > 0 &&
      n == \length(keys) && n == \length(values) &&
      \forall integer i; 0 <= i < n ==> e[i].key == keys[i] && e[i].value == values[i]; */

/*@ requires table(t, keys, values);
    ensures \result ? table(t, keys ^ [| key |], values ^ [| value |]) : table(t, keys, values); */
// proved
bool add(struct table *t, int key, long value) {
  struct entry *grown = realloc(t->entries, (t->count + 1) * sizeof *grown);
  if (!grown) return false;
  grown[t->count++] = (struct entry){key, value};
  t->entries = grown;
  return true;
}

/*@ requires table(t, keys, values);
    ensures table(t, keys, values);
    ensures \result == 0 ||
            \exists integer i; 0 <= i < \length(keys) && keys[i] == key && values[i] == \result; */
// proved
long find(const struct table *t, int key) {
  for (size_t i = 0; i < t->count; i++)
    if (t->entries[i].key == key) return t->entries[i].value;
  return 0;
}

/*@ requires e |-> {key: k, value: v};
    ensures e |-> {key: k, value: 0}; */
// proved
void reset(struct entry *e) { e->value = 0; }

/*@ requires a |-> struct entry[n] && i < n;
    ensures a |-> struct entry[n] && a[i].value == 0;
    ensures \forall integer j; 0 <= j < n ==> a[j].key == \old(a[j].key); */
// proved
void reset_one(struct entry *a, size_t i) { reset(&a[i]); }

/*@ requires a |-> struct entry[n] && i < j < n;
    ensures a |-> struct entry[n];
    ensures a[i].key == \old(a[j].key) && a[j].value == \old(a[i].value); */
// proved
void swap(struct entry *a, size_t i, size_t j) {
  struct entry old = a[i];
  a[i] = a[j];
  a[j] = old;
}

/*@ requires a |-> struct entry[n] && i < j < n;
    ensures a |-> struct entry[n] && a[j].key == \old(a[i].key); */
// refuted contracts: is false
void swap_too_late(struct entry *a, size_t i, size_t j) {
  a[i] = a[j];
  a[j] = a[i];
}

/*@ requires 0 < n < 1000;
    ensures \result == \null || \result |-> heap struct entry[n] &&
            \forall integer k; 0 <= k < n ==> \result[k].key == k; */
// proved
struct entry *numbered(int n) {
  struct entry *a = malloc(n * sizeof *a);
  if (!a) return NULL;
  /*@ loop invariant a |-> heap raw struct entry[n] &&
        \forall integer k; 0 <= k < i ==> \initialized(a + k) && a[k].key == k; */
  for (int i = 0; i < n; i++) a[i].key = i, a[i].value = 0;
  return a;
}

//@ ensures \result == \null || \result |-> heap struct entry[1];
// refuted contracts: is false
struct entry *half_done(void) {
  struct entry *a = malloc(sizeof *a);
  if (a) a->key = 0;
  return a;
}

/*@ requires a |-> struct entry[n] && i < n;
    ensures a |-> struct entry[n] && a[i].key == 7 && a[i].value == \old(a[i].value); */
// proved
void through_a_member(struct entry *a, size_t i) {
  int *key = &a[i].key;
  *key = 7;
}
