// Only the invariants that matter are written. Bounds, frames and variants are inferred.
#include <stddef.h>

/*@ predicate sorted(int *a, integer n) =
      \forall integer i, j; 0 <= i < j < n ==> a[i] <= a[j]; */

/*@ requires \valid_read(a + (0 .. n - 1)) && sorted(a, n);
    assigns \nothing;
    behavior present:
      assumes \exists integer k; 0 <= k < n && a[k] == key;
      ensures \result < n && a[\result] == key;
    behavior absent:
      assumes \forall integer k; 0 <= k < n ==> a[k] != key;
      ensures \result == n;
    complete behaviors;
    disjoint behaviors; */
size_t search(const int *a, size_t n, int key) {
  size_t low = 0, high = n;
  //@ loop invariant \forall integer k; 0 <= k < n && a[k] == key ==> low <= k < high;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (a[middle] < key) low = middle + 1;
    else if (a[middle] > key) high = middle;
    else return middle;
  }
  return n;
}

/*@ requires n > 0 && \valid_read(a + (0 .. n - 1));
    assigns \nothing;
    ensures \forall integer k; 0 <= k < n ==> a[k] <= \result;
    ensures \exists integer k; 0 <= k < n && a[k] == \result; */
int largest(const int *a, size_t n) {
  size_t best = 0;
  /*@ loop invariant best < i;
      loop invariant \forall integer k; 0 <= k < i ==> a[k] <= a[best]; */
  for (size_t i = 1; i < n; i++)
    if (a[i] > a[best]) best = i;
  return a[best];
}
