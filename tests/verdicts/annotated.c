/*@ ensures \result == 1; */
// refuted contracts: does not hold
int two(void) { return 2; }
