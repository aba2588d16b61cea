// A vector that grows with realloc is the sequence of its elements.
#include <stdbool.h>
#include <stdlib.h>

struct vector {
  int *data;
  size_t size, capacity;
};

/*@ predicate vector(struct vector *v, \list<integer> s) =
      v |-> {data: d, size: n, capacity: c} * (c == 0 ? d == \null : d |-> heap raw int[c] &&
        \forall integer i; 0 <= i < n ==> \initialized(d + i) && d[i] == s[i]) &&
      n == \length(s) && n <= c;
*/

/*@ requires v |-> ?;
    ensures vector(v, \Nil); */
void vector_init(struct vector *v) { *v = (struct vector){0}; }

// Fails only if realloc does.
/*@ requires vector(v, s);
    ensures vector(v, \result ? (s ^ [| x |]) : s); */
bool vector_push(struct vector *v, int x) {
  if (v->size == v->capacity) {
    size_t capacity = v->capacity ? 2 * v->capacity : 4;
    int *data = realloc(v->data, capacity * sizeof *data);
    if (!data) return false;
    v->data = data;
    v->capacity = capacity;
  }
  v->data[v->size++] = x;
  return true;
}

/*@ requires vector(v, s) && i < \length(s);
    ensures vector(v, s) && \result == s[i]; */
int vector_get(const struct vector *v, size_t i) { return v->data[i]; }

/*@ requires vector(v, s);
    ensures vector(v, s) && \result <= \length(s);
    ensures \result < \length(s) ==> s[\result] == x;
    ensures \forall integer i; 0 <= i < \result ==> s[i] != x; */
size_t vector_find(const struct vector *v, int x) {
  size_t at = 0;
  //@ loop invariant \forall integer i; 0 <= i < at ==> s[i] != x;
  while (at < v->size && v->data[at] != x) at++;
  return at;
}

/*@ requires vector(v, s);
    ensures v |-> ?; */
void vector_free(struct vector *v) { free(v->data); }

//@ ensures \result == b;
int second_of_two(int a, int b) {
  struct vector v;
  vector_init(&v);
  int second = vector_push(&v, a) && vector_push(&v, b) ? vector_get(&v, 1) : b;
  vector_free(&v);
  return second;
}
