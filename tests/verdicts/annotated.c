/*@ ensures \result == 1; */
// unknown contracts: ACSL
int two(void) { return 2; }
