// Bit-fields under ACSL contracts.
#include <string.h>

struct f {
  unsigned a : 3;
  int b : 5;
  unsigned c : 10;
  _Bool d : 1;
  unsigned w : 16;
  int n;
  unsigned char e : 8;
};
/*@ requires \valid(p);
    assigns *p;
    ensures p->a == (v & 7) && p->b == \old(p->b) && p->c == \old(p->c) && p->n == \old(p->n) &&
   p->d == \old(p->d) && p->w == \old(p->w); */
// proved
void keeps_the_others(struct f *p, unsigned v) { p->a = v; }

//@ requires \valid(p); ensures - 16 <= \result <= 15;
// proved
int is_in_range(struct f *p) { return p->b; }

//@ requires \valid(p); ensures - 16 < \result <= 15;
// refuted contracts: does not hold
int reaches_the_least(struct f *p) { return p->b; }

//@ requires \valid(p); ensures p->c == \old(p->c) + 1;
// refuted contracts: does not hold
void may_wrap(struct f *p) { p->c++; }

//@ requires \valid(p); ensures p->c == (\old(p->c) + 1) % 1024 && p->w == 7 && p->e == 1;
// proved
void wraps(struct f *p) {
  p->c++;
  p->w = 7;
  p->e = 1;
}

//@ requires \valid(p); assigns p->a;
// unknown contracts: a bit-field has no address; name its whole struct
void lists_a_neighbour(struct f *p) { p->b = 1; }

//@ requires \valid(p); ensures p->b == \old(p->b);
// refuted contracts: does not hold
void writes_the_byte(struct f *p) { *(char *)p = 0; }

//@ requires \valid(p); ensures *(char*)p == \old(*(char*)p);
// refuted contracts: does not hold
void changes_the_byte(struct f *p) { p->b = 3; }

//@ requires \valid(p); ensures p->c == 0 && p->d == 0;
// proved
void zeroes(struct f *p) { memset(p, 0, sizeof *p); }

//@ requires \valid(p) && \valid(q); ensures *p == \old(*q);
// proved
void copies(struct f *p, struct f *q) {
  struct f t = *q;
  *p = t;
}

//@ ensures \result == 5;
// proved
int initialises(void) {
  struct f t = {.a = 5, .b = -1};
  return t.a;
}

//@ ensures \true;
// refuted initialization: a branch depends on an uninitialised value
int sets_only_a_neighbour(void) {
  struct f t;
  t.a = 1;
  return t.b ? 1 : 0;
}

union u {
  struct {
    unsigned a : 4, b : 4;
  } x;
  struct {
    unsigned c : 2, d : 4;
  } y;
};
//@ requires \valid(p); ensures p->y.d == \old(p->y.d);
// refuted contracts: does not hold
void overlaps_in_a_union(union u *p) { p->x.b = 3; }

//@ requires \valid(p); ensures p->y.c == \old(p->y.c);
// proved
void does_not_overlap(union u *p) { p->x.b = 3; }

const struct f k = {1, -2, 3};
//@ ensures \result == -2;
// proved
int reads_a_constant(void) { return k.b; }

//@ ensures \result == 0;
// refuted contracts: does not hold
int misreads_a_constant(void) { return k.c; }

//@ requires \valid(p); ensures p->a == 1 && \result == 3;
// proved
int sets_fields_one_by_one(struct f *p) {
  struct f first, second;
  first.a = 1, first.b = 2;
  second = first;
  p->a = second.a;
  return second.a + second.b;
}

//@ requires \valid(p);
// refuted initialization: a branch depends on an uninitialised value
int copies_junk_over_a_field(struct f *p) {
  struct f junk;
  p->a = 1;
  *p = junk;
  return p->a ? 1 : 0;
}
