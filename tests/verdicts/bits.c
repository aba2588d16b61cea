// flags: --property termination,arithmetic -- -fwrapv
unsigned __VERIFIER_nondet_uint(void);

// proved
// requires emp
// ends x gains a trailing zero bit
void shifts_out(unsigned x) {
  while (x) x <<= 1;
}

// proved
// requires emp
void shifts_out_signed(int x) {
  while (x) x *= 10;
}

// proved
// requires emp
void shifts_out_narrow(unsigned char x) {
  while (x) x <<= 3;
}

// proved
// requires emp
void shifts_ones_in(unsigned x) {
  while (x != ~0U) x = x << 1 | 1;
}

// proved
// requires emp
unsigned walks_mask(unsigned x) {
  unsigned ones = 0;
  for (unsigned mask = 1; mask; mask <<= 1)
    if (x & mask) ones++;
  return ones;
}

// proved
// requires emp
void clears_lowest(long x) {
  while (x) x &= x - 1;
}

// proved
// requires emp
void sets_lowest(int x) {
  while (x != -1) x |= x + 1;
}

// proved
// requires emp
void subtracts_lowest(unsigned x) {
  while (x) x -= x & -x;
}

// proved
// requires emp
unsigned visits_set_bits(unsigned x) {
  unsigned sum = 0;
  for (; x; x &= x - 1) sum += __builtin_ctz(x);
  return sum;
}

// proved
// requires x >= 0
// note outside the precondition it can hang, as at line 68 when x is -1
void shifts_right(int x) {
  while (x) x >>= 1;
}

// proved
// requires emp
void takes_whole_blocks(unsigned length) {
  if (length % 8 == 0)
    while (length) length -= 8;
}

// proved
// requires emp
void stays_odd(unsigned x) {
  if (x & 1)
    while (x != 1) x -= 2;
}

// refuted termination
void odd_factor_keeps_bits(void) {
  for (unsigned x = 1; x;) x *= 3;
}

// refuted termination
int main(void) {
  for (unsigned x = __VERIFIER_nondet_uint(); x;) x |= x + 1;
}
