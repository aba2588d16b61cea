/*@ logic integer sum{L}(int *a, integer n) = n <= 0 ? 0 : sum(a, n - 1) + a[n - 1];
    predicate same{K, L}(int *a, integer n) =
      \forall integer i; 0 <= i < n ==> \at(a[i], K) == \at(a[i], L);
    predicate small(int *a, integer n) = \forall integer i; 0 <= i < n ==> 0 <= a[i] <= 9;
    inductive even(integer n) {
      case zero: even(0);
      case next: \forall integer n; even(n) ==> even(n + 2);
    }
    logic integer kind(integer x) = 0;
    logic integer kind(int *p) = 1;
    logic integer endless(integer n) = endless(n) + 1;
    inductive liar(integer n) { case only: \forall integer n; !liar(n) ==> liar(n); }

// proved
    lemma sum_bounds:
      \forall int *a, integer n; 0 <= n ==> small(a, n) ==> 0 <= sum(a, n) <= 9 * n;
    lemma sum_same{K, L}:
      \forall int *a, integer n; same{K, L}(a, n) ==> sum{K}(a, n) == sum{L}(a, n);
    lemma sum_shift: \forall int *a, integer m, n;
      0 <= m && 0 <= n ==> sum(a, m + n) == sum(a, m) + sum(a + m, n);
    lemma even_remainder: \forall integer n; even(n) ==> n % 2 == 0;

    axiomatic Checksum {
      logic integer checksum{L}(int *a) reads a[0 .. 1];
      axiom natural: \forall int *a; checksum(a) >= 0;
    }
*/

/*@ requires 0 <= n <= 1000 && \valid_read(a + (0 .. n - 1)) && small(a, n);
    ensures \result == sum(a, n); */
// proved
int total(int *a, int n) {
  int result = 0;
  //@ loop invariant result == sum(a, i) && 0 <= result <= 9 * i;
  for (int i = 0; i < n; i++) result += a[i];
  return result;
}

/*@ requires 0 <= n <= 1000 && \valid_read(a + (0 .. n - 1)) && small(a, n);
    ensures \result == sum(a, n); */
// refuted contracts: 'ensures \result == sum(a, n)' does not hold
int skips_first(int *a, int n) { return n ? total(a + 1, n - 1) : 0; }

//@ requires even(n) && n < 100; ensures even(\result) && \result % 2 == 0;
// proved
int next_even(int n) { return n + 2; }

//@ ensures kind(x) == 0 && kind(p) == 1 && (\let y = x + 1; y \in (x .. x + 1) && y \in {0, y});
// proved
void overloads(int x, int *p) {}

//@ requires \valid(a + (0 .. 2)); ensures checksum(a) == \old(checksum(a)) >= 0;
// proved
void outside_reads(int *a) { a[2] = 0; }

//@ requires \valid(a + (0 .. 2)); ensures checksum(a) == \old(checksum(a));
// unknown contracts: may not hold
void inside_reads(int *a) { a[1] = 0; }

//@ ensures endless(0) == 5;
// unknown contracts: may not hold
void endless_definition(void) {}

//@ ensures liar(0);
// unknown contracts: a case must conclude 'liar'
void negative_case(void) {}

//@ ensures same(a, 1);
// unknown contracts: 'same' takes 2 labels
void lacks_labels(int *a) {}

//@ ensures small(1, a);
// unknown contracts: no 'small' takes arguments of these types
void wrong_types(int *a) {}

/*@ requires 0 <= n <= 1000 && \valid_read(a + (0 .. n - 1));
    ensures \result == \numof(0, n - 1, \lambda integer k; a[k] == v); */
// proved
int counts(const int *a, int n, int v) {
  int found = 0;
  //@ loop invariant found == \numof(0, i - 1, \lambda integer j; a[j] == v);
  for (int i = 0; i < n; i++) found += a[i] == v;
  return found;
}

//@ requires 0 <= n <= 1000; ensures \result == \sum(1, n, \lambda integer k; k + 1);
// refuted contracts: does not hold
int triangle(int n) { return n * (n + 1) / 2; }

//@ ensures \result == \product(1, 3, \lambda integer k; k + 1);
// proved
int product(void) { return 24; }

//@ requires \valid(a); ensures smal(a, 1);
// unknown contracts: 'smal' is not declared
void misspelt(int *a) {}
