// The loop from the Terminator talk. Neither i nor j is a measure alone.
long close_gap(int start, int end, int n, int m) {
  long i = end, j = start;
  if (n < 0 || m < 1) return 0;
  while (i - j >= 1) {
    i -= n;
    j += m;
  }
  return j;
}

// Ends only for some arguments.
unsigned count_digits(unsigned value, unsigned base) {
  unsigned count = 0;
  for (; value; value /= base) count++;
  return count;
}

unsigned count_ones(unsigned bits) {
  unsigned count = 0;
  for (; bits; bits &= bits - 1) count++;
  return count;
}

// Nothing falls here but the number of bits left.
unsigned reverse_bits(unsigned bits) {
  unsigned reversed = 0;
  for (; bits; bits <<= 1) reversed = reversed / 2 + (bits & 0x80000000);
  return reversed;
}
