int __VERIFIER_nondet_int(void);

// refuted memory: out of bounds
// input __VERIFIER_nondet_int at line 8 returns 20001
int main(void) {
  int table[5000];
  table[0] = 1;
  int count = __VERIFIER_nondet_int();
  for (int i = 1; i < count; i++) table[i] = table[i - 1];
  return 0;
}
