// flags: --property memory,termination
struct node {
  struct node *next;
  int key;
};
struct range {
  unsigned length, stride;
};

// proved
// requires step >= 1
// note outside the precondition it can hang, as at line 14 when n is 1 and step is 0
void steps(int n, unsigned char step) {
  for (int i = 0; i < n; i += step) continue;
}

// proved
// requires step >= 1
void passes_condition_on(unsigned char step) { steps(10, step); }

// proved
// requires emp
void meets_condition(int n) { steps(n, 2); }

// refuted termination
void breaks_condition(void) { steps(10, 0); }

// proved
// requires base >= 2
unsigned digits(unsigned value, unsigned base) {
  unsigned count = 0;
  for (; value; value /= base) count++;
  return count;
}

// proved
// requires n <= 4294967294
unsigned sum_up_to(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i <= n; i++) sum += i;
  return sum;
}

// proved
// requires n <= 255
// note outside the precondition it can hang, as at line 48 when n is 256
void narrow_counter(unsigned n) {
  for (unsigned char i = 0; i < n; i++) continue;
}

// proved
void strides(struct range *range) {
  for (unsigned long at = 0; at < range->length; at += range->stride) continue;
}

// proved
// requires a >= 1 && b >= 1
unsigned gcd(unsigned a, unsigned b) {
  while (a != b)
    if (a > b) a -= b;
    else b -= a;
  return a;
}

// proved
// requires by >= 1
unsigned quotient(unsigned n, unsigned by) { return n < by ? 0 : 1 + quotient(n - by, by); }

// refuted termination: never ends
unsigned long counts_zeros(const struct node *list) {
  unsigned long zeros = 0;
  while (list)
    if (list->key) list = list->next;
    else zeros++;
  return zeros;
}

// refuted termination: never ends
unsigned stalls_unless_enabled(int n, int is_enabled) {
  unsigned rounds = 0;
  for (int i = 0; i < n; rounds++)
    if (is_enabled) i++;
  return rounds;
}

// refuted termination: never ends
void never_negative(unsigned n) {
  for (unsigned i = n; i >= 0; i--) continue;
}

unsigned long ticks;

// refuted termination: recursion never ends
void retries(int attempts) {
  ticks++;
  if (attempts > 0) retries(attempts);
}

// unknown termination
void needs_even_number(unsigned n) {
  while (n) n -= 2;
}

// unknown termination
void polls(int (*is_ready)(void)) {
  while (!is_ready()) continue;
}
