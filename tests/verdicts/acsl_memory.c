#include <stdlib.h>
#include <string.h>

struct pair {
  int first;
  long second;
};
struct buffer {
  int *items;
  unsigned count;
  short marks[4];
};
union word {
  unsigned whole;
  unsigned char bytes[4];
};
int counter;
static const int table[4] = {1, 2, 4};

//@ requires \valid(a) && \valid(b); ensures *a == 1;
// refuted contracts: does not hold
// input a is &{0} and b is &{0}, and b == a
void may_alias(int *a, int *b) { *a = 1, *b = 2; }

//@ requires \valid(a) && \valid(b) && a != b; assigns *a, *b; ensures *a == 1 && *b == 2;
// proved
void differ(int *a, int *b) { *a = 1, *b = 2; }

//@ requires \valid(a) && \valid(b); ensures *a == 1;
// refuted contracts: does not hold
void bytes_alias(int *a, char *b) { *a = 1, *b = 2; }

//@ requires \valid(a) && \valid(b); ensures *a == 1;
// refuted contracts: does not hold
void signs_alias(int *a, unsigned *b) { *a = 1, *b = 2; }

//@ requires \valid(p) && \valid(q); ensures p->first == 1;
// refuted contracts: does not hold
void member_aliases(struct pair *p, int *q) { p->first = 1, *q = 2; }

//@ requires \valid(a) && \valid(b) && \separated(a, b); ensures *a == 1 && *b == 2;
// proved
void separated_types(int *a, char *b) { *a = 1, *b = 2; }

//@ requires \valid(p); ensures counter == \old(counter);
// refuted contracts: does not hold
void global_aliases(int *p) { *p = 9; }

//@ requires \valid(w); ensures w->whole == 0;
// refuted contracts: does not hold
void union_overlaps(union word *w) { w->whole = 0, w->bytes[1] = 1; }

//@ requires \valid(bytes + (0 .. 7));
// unknown memory: may be misaligned
int casts(char *bytes) { return *(int *)(bytes + 1); }

//@ requires \valid_read(p);
// unknown memory: what is written through 'p' may not be valid
void writes_read_only(int *p) { *p = 0; }

//@ requires n > 0 && \valid_read(a + (0 .. n - 1));
// refuted memory: out of bounds
int past_the_end(const int *a, int n) { return a[n]; }

//@ requires \valid(a + (0 .. 2)); assigns a[0 .. 1];
// refuted contracts: 'assigns a[0 .. 1]' does not hold
void writes_too_much(int *a) { a[2] = 7; }

//@ assigns \nothing;
// refuted contracts: 'assigns \nothing' does not hold
void writes_global(void) { counter = 7; }

/*@ requires \valid(p + (0 .. 1));
    assigns p[0 .. 1].first;
    ensures p[1].second == \old(p[1].second); */
// proved
void assigns_members(struct pair *p) { p[0].first = p[1].first = 0; }

/*@ requires \valid(p + (0 .. 1));
    ensures p[0].second == \old(p[0].second); */
// proved
void uses_frame(struct pair *p) { assigns_members(p); }

/*@ requires \valid(p + (0 .. 1)); ensures p[0].first == \old(p[0].first); */
// refuted contracts: does not hold
void forgets_assigned(struct pair *p) { assigns_members(p); }

//@ requires \valid(b); assigns b->marks[..]; ensures b->marks[3] == 1;
// proved
void member_array(struct buffer *b) { b->marks[3] = 1; }

//@ requires \valid(b); assigns b->items; ensures b->items == \null;
// proved
void stores_null(struct buffer *b) { b->items = NULL; }

//@ assigns \nothing; ensures \result.first == p.first && \result.second == 0;
// proved
struct pair by_value(struct pair p) {
  p.second = 0;
  return p;
}

//@ ensures \result.second == p.second;
// refuted contracts: does not hold
struct pair parameter_is_a_copy(struct pair p) {
  p.second = 1;
  return p;
}

//@ requires \valid(a) && \valid_read(b) && \separated(a, b); assigns *a; ensures *a == *b;
// proved
void copies_struct(struct pair *a, const struct pair *b) { *a = *b; }

//@ assigns \nothing; ensures \result == 3;
// proved
int passes_locals(void) {
  int x = 0, y = 0;
  differ(&x, &y);
  return x + y;
}

//@ ensures \valid(\result);
// refuted contracts: does not hold
int *returns_local(void) {
  int x = 0, *p = &x;
  return p;
}

//@ ensures \true;
// refuted initialization: uninitialised
int reads_unset_element(void) {
  int a[2];
  a[0] = 1;
  return a[1] ? 1 : 0;
}

//@ requires 0 <= i < 4; ensures 0 <= \result <= 4 && \result != 3;
// proved
int reads_table(int i) { return table[i]; }

/*@ requires \valid(a + (0 .. 9)) && \valid_read(b + (0 .. 4));
    requires \separated(a + (0 .. 9), b + (0 .. 4));
    assigns a[0 .. 9];
    ensures a[2] == b[2] && a[7] == 0; */
// proved
void library_calls(int *a, const int *b) {
  memset(a, 0, 10 * sizeof *a);
  memcpy(a, b, 5 * sizeof *a);
}

//@ assigns \nothing; ensures \result == x || \result == -1;
// proved
int borrows_memory(int x) {
  int *p = malloc(sizeof *p);
  if (!p) return -1;
  *p = x;
  x = *p;
  free(p);
  return x;
}

//@ ensures \result == x;
// refuted memory: null
int trusts_malloc(int x) {
  int *p = malloc(sizeof *p);
  *p = x;
  free(p);
  return x;
}

//@ ensures \true;
// refuted leaks: never freed
void leaks(void) { (void)!malloc(4); }

//@ ensures \true;
// refuted memory: freed
int reads_freed(void) {
  int *p = malloc(sizeof *p);
  if (!p) return 0;
  *p = 1;
  free(p);
  return *p;
}

//@ requires \valid(a + (0 .. 1)); ensures \result == 0;
// refuted contracts: does not hold
int pointers_wrap(int *a) { return a + 1 + (size_t)-1 == a; }

//@ ensures \result == 1;
// unknown contracts: a conversion between a pointer and a number
int address_as_number(int *p) { return (size_t)p == (size_t)p; }

int row[3];

//@ ensures row == \old(row);
// refuted contracts: does not hold
void arrays_are_values(void) { row[2] = 7; }

//@ ensures row[0] == \old(row)[1] && \valid(row + (0 .. 2)) && row == &row[0];
// proved
void old_array(void) { row[0] = row[1], row[1] = 0; }

//@ requires 0 < n < 10; ensures \result == 1;
// proved
int variable_length(int n) {
  int a[n];
  a[n - 1] = 1;
  return a[n - 1];
}

//@ requires x < 9; ensures \result == x + 1;
// proved
int parameter_in_memory(int x) {
  int *p = &x;
  ++*p;
  //@ assert x == \at(x, Pre) + 1;
  return x;
}

//@ ensures \true;
// unknown contracts: inline assembly is not modelled
void assembly(void) { __asm__(""); }

//@ ensures \result == 1;
// refuted memory: points to a constant
int writes_a_const_local(void) {
  const int x = 1;
  *(int *)&x = 0;
  return 1;
}

//@ ensures \result == y;
// proved
int reads_const_locals(const int y) {
  const int x[2] = {0, *&y};
  return x[1];
}
