/*@ requires n >= 0 && \valid_read(a + (0 .. n - 1));
    assigns \nothing;
    ensures \result == n || a[\result] == v;
    ensures \forall integer k; 0 <= k < \result ==> a[k] != v; */
// proved
// ends n - i falls
int only_invariant(const int *a, int n, int v) {
  int i = 0;
  //@ loop invariant \forall integer k; 0 <= k < i ==> a[k] != v;
  while (i < n && a[i] != v) i++;
  return i;
}

/*@ requires \valid(a + (0 .. n - 1)) && \valid_read(b + (0 .. n - 1));
    requires \separated(a + (0 .. n - 1), b + (0 .. n - 1));
    ensures \forall integer k; 0 <= k < n ==> a[k] == \old(b[k]); */
// proved
void frame_from_requires(int *a, const int *b, int n) {
  //@ loop invariant \forall integer k; 0 <= k < i ==> a[k] == b[k];
  for (int i = 0; i < n; i++) a[i] = b[i];
}

//@ requires n >= 0 && \valid(a + (0 .. n - 1)); assigns a[0 .. n - 1];
// proved
void walks_pointer(int *a, int n) {
  for (int *p = a; p != a + n; p++) *p = 0;
}

//@ requires n >= 0; ensures \result == n;
// proved
int two_counters(int n) {
  int steps = 0;
  for (int left = n; left > 0; left--) steps++;
  return steps;
}

//@ requires 0 < n <= 100 && \valid(a + (0 .. n - 1)); assigns a[0 .. n - 1];
// proved
void nested(int *a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = i; j > 0; j--) {
      if (a[j - 1] <= a[j]) break;
      a[j] = a[j - 1];
    }
}

//@ requires n >= 0; ensures \result == n;
// proved
int with_goto(int n) {
  int i = 0;
again:
  if (i >= n) return i;
  i++;
  goto again;
}

//@ requires n > 0; ensures \result == n;
// proved
int tests_last(int n) {
  int i = 0;
  //@ loop invariant 0 <= i < n; loop assigns i; loop variant n - i;
  do i++;
  while (i < n);
  return i;
}

//@ requires 0 <= n < 1000; ensures \result == 2 * n;
// unknown contracts: 'loop invariant i < n || sum == 2 * n' may not be preserved
int weak_invariant(int n) {
  int sum = 0;
  //@ loop invariant sum <= 3 * i; loop invariant i < n || sum == 2 * n;
  for (int i = 0; i < n; i++) sum += 2;
  return sum;
}

//@ requires n >= 0;
// refuted contracts: 'loop invariant i > 0' is not established
void invariant_fails_on_entry(int n) {
  //@ loop invariant i > 0;
  for (int i = 0; i < n; i++) continue;
}

//@ requires n > 0;
// refuted contracts: 'loop invariant i < n' is not preserved
void invariant_fails_at_last(int n) {
  //@ loop invariant i < n;
  for (int i = 0; i < n; i++) continue;
}

//@ requires n >= 0;
// refuted contracts: 'loop variant i' is negative or does not decrease
void wrong_variant(int n) {
  //@ loop variant i;
  for (int i = 0; i < n; i++) continue;
}

//@ ensures \result == 0;
// refuted contracts: does not hold
int unlisted_variable(int n) {
  int last = 0;
  //@ loop assigns i;
  for (int i = 0; i < n; i++) last = 1;
  return last;
}

//@ requires \valid(a + (0 .. 3));
// unknown contracts: this may write outside 'loop assigns i, a[0 .. 2]'
void unlisted_element(int *a) {
  //@ loop assigns i, a[0 .. 2];
  for (int i = 0; i < 4; i++) a[i] = 0;
}

//@ requires \valid(a + (0 .. 9)); ensures a[5] == \old(a[5]);
// proved
void growing_frame(int *a) {
  //@ loop assigns i, a[0 .. i - 1];
  for (int i = 0; i < 5; i++) a[i] = 0;
}

//@ requires \valid(a + (0 .. 9)); ensures a[0] == \old(a[0]);
// refuted contracts: does not hold
void moving_frame(int *a) {
  //@ loop assigns i, a[i - 1];
  for (int i = 0; i < 5; i++) a[i] = 7;
}

//@ ensures \true;
// refuted termination
void hangs(int x) {
  while (x == 3) continue;
}

//@ terminates x != 3;
// proved
void may_hang(int x) {
  while (x == 3) continue;
}

//@ ensures \true;
// refuted termination
void calls_what_may_hang(int x) { may_hang(x); }

//@ requires 0 <= n <= 1000; ensures \result == n;
// proved
// ends n falls
int recursion(int n) { return n ? recursion(n - 1) + 1 : 0; }

//@ decreases n; ensures \false;
// unknown termination: 'decreases n' may be negative or may not decrease
void proves_itself(unsigned n) { proves_itself(n - 1); }

//@ requires n >= 0; decreases n; ensures \result == n % 2;
int is_odd(int n);

//@ requires n >= 0; decreases n; ensures \result == 1 - n % 2;
// proved
int is_even(int n) { return n ? is_odd(n - 1) : 1; }

// proved
int is_odd(int m) { return m ? is_even(m - 1) : 0; }

// proved
// requires what holds at its calls from clears_both
static void clear(int *a, int n) {
  //@ loop invariant \forall integer k; 0 <= k < i ==> a[k] == 0;
  for (int i = 0; i < n; i++) a[i] = 0;
}

/*@ requires \valid(a + (0 .. 9)) && \valid(b + (0 .. 9)) && \separated(a + (0 .. 9), b + (0 .. 9));
    ensures a[3] == b[4] == 0; */
// proved
void clears_both(int *a, int *b) { clear(a, 10), clear(b, 10); }

//@ requires a > 0 && b >= 0; ensures \result > 0;
// proved
int greatest_divisor(int a, int b) {
  while (b) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

//@ requires n >= 0; ensures \result == 2 * n;
// proved
long has_an_invariant_at_a_label(int n) {
  long sum = 0;
  int i = 0;
  //@ loop invariant 0 <= i <= n && sum == 2 * i; loop variant n - i;
again:
  if (i == n) return sum;
  i++, sum += 2;
  goto again;
}

//@ requires n >= 0;
// refuted contracts: is not preserved
void breaks_an_invariant_at_a_label(int n) {
  int i = 0;
  //@ loop invariant i < 2;
again:
  if (i++ < n) goto again;
}
