// Neither a loop nor a contract initialises what it merely may write.

/*@ requires 0 <= n <= 4; assigns \nothing; */
// refuted initialization: uninitialised
int reads_past_the_filled(int n) {
  int table[8];
  /*@ loop invariant 0 <= i <= n; loop assigns i, table[0 .. 7]; loop variant n - i; */
  for (int i = 0; i < n; i++) table[i] = 0;
  return table[6] > 0 ? 1 : 2;
}

/*@ requires 0 <= k < 8; assigns \nothing; ensures \result == 1; */
// proved
int reads_the_filled(int k) {
  int table[8];
  /*@ loop invariant 0 <= i <= 8 && \forall integer j; 0 <= j < i ==> table[j] == 5;
      loop assigns i, table[0 .. 7]; */
  for (int i = 0; i < 8; i++) table[i] = 5;
  return table[k] > 0 ? 1 : 2;
}

/*@ requires \valid(p); assigns *p; */
// proved
void may_set(int *p) { (void)p; }

/*@ requires \valid(p); assigns *p; ensures *p == 3; */
// proved
void set(int *p) { *p = 3; }

/*@ requires \valid_read(p); assigns \nothing; */
// proved
int is_positive(const int *p) { return *p > 0 ? 1 : 2; }

/*@ requires \valid_read(p + (0 .. 1)); assigns \nothing; */
// proved
int has_positive(const int *p) {
  for (int i = 0; i < 2; i++)
    if (p[i] > 0) return 1;
  return 0;
}

/*@ assigns \nothing; */
// refuted initialization: uninitialised
int trusts_assigns(void) {
  int x;
  may_set(&x);
  return x > 0 ? 1 : 2;
}

/*@ assigns \nothing; ensures \result == 3; */
// proved
int uses_what_was_set(void) {
  int x;
  set(&x);
  return x;
}

/*@ assigns \nothing; */
// refuted initialization: uninitialised
int hands_over_garbage(void) {
  int x;
  return is_positive(&x);
}

/*@ assigns \nothing; */
// refuted initialization: uninitialised
int hands_garbage_to_a_loop(void) {
  int pair[2];
  pair[0] = 0;
  return has_positive(pair);
}

/*@ assigns \nothing; */
// proved
int hands_numbers_to_a_loop(void) {
  int pair[2] = {0, 1};
  return has_positive(pair);
}
