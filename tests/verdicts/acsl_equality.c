#include <stddef.h>

/*@ ensures \result == 0; */
// unknown contracts
int end_meets_start(void) {
  int first[1], second[1];
  return first + 1 == second;
}

/*@ ensures \result == 0; */
// proved
int starts_differ(void) {
  int first[1], second[1];
  return first == second;
}

/*@ ensures \result == (p == q); */
// proved
int same(const int *p, const int *q) { return p == q; }

/*@ ensures \result == 0; */
// unknown contracts
int end_meets_start_in_a_callee(void) {
  int first[1], second[1];
  return same(first + 1, second);
}

int left[4], right[4];

/*@ ensures p == left + 4 && q == &right[0] ==> \result == 0; */
// unknown contracts
int end_meets_start_by_contract(const int *p, const int *q) { return p == q; }

/*@ requires \valid_read(all + (0 .. count - 1));
    assigns \nothing;
    ensures \result == count || all[\result] == wanted; */
// proved
size_t find(int *const *all, size_t count, const int *wanted) {
  size_t i = 0;
  while (i < count && all[i] != wanted) i++;
  return i;
}

/*@ requires first <= last && \valid(first + (0 .. last - first - 1));
    ensures \result == last; */
// proved
int *clear(int *first, int *last) {
  while (first != last) *first++ = 0;
  return first;
}
