// Selection sort sorts, and keeps each value as often as it was there. The lemmas need induction,
// which is tried without being asked for.
#include <stddef.h>

/*@ logic integer count{L}(int *a, integer n, int v) =
      n <= 0 ? 0 : count(a, n - 1, v) + (a[n - 1] == v ? 1 : 0);

    predicate permuted{K, L}(int *a, integer n) =
      \forall int v; count{K}(a, n, v) == count{L}(a, n, v);

    predicate swapped{K, L}(int *a, integer n, integer i, integer j) =
      \at(a[i], K) == \at(a[j], L) && \at(a[j], K) == \at(a[i], L) &&
      \forall integer k; 0 <= k < n && k != i && k != j ==> \at(a[k], K) == \at(a[k], L);

    logic integer gain{K, L}(int *a, integer n, integer i, int v) =
      i >= n ? 0 : (\at(a[i], L) == v ? 1 : 0) - (\at(a[i], K) == v ? 1 : 0);

    lemma count_swapped{K, L}: \forall int *a, v, integer n, i, j;
      0 <= i <= j && swapped{K, L}(a, n, i, j) ==>
      count{L}(a, n, v) == count{K}(a, n, v) + gain{K, L}(a, n, i, v) + gain{K, L}(a, n, j, v);

    lemma swap_permutes{K, L}: \forall int *a, integer n, i, j;
      0 <= i <= j < n && swapped{K, L}(a, n, i, j) ==> permuted{K, L}(a, n);
*/

static void swap(int *p, int *q) {
  int kept = *p;
  *p = *q;
  *q = kept;
}

/*@ requires \valid(a + (0 .. n - 1));
    assigns a[0 .. n - 1];
    ensures \forall integer i, j; 0 <= i < j < n ==> a[i] <= a[j];
    ensures permuted{Old, Here}(a, n); */
void sort(int *a, size_t n) {
  /*@ loop invariant \forall integer i, j; 0 <= i < done && i < j < n ==> a[i] <= a[j];
      loop invariant permuted{Pre, Here}(a, n); */
  for (size_t done = 0; done < n; done++) {
    size_t least = done;
    /*@ loop invariant done <= least < i;
        loop invariant \forall integer k; done <= k < i ==> a[least] <= a[k]; */
    for (size_t i = done + 1; i < n; i++)
      if (a[i] < a[least]) least = i;
    swap(a + done, a + least);
    //@ assert swapped{LoopCurrent, Here}(a, n, done, least);
  }
}
