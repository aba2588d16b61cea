int __VERIFIER_nondet_int(void);

// proved
// ends it is marked so, and each round finishes
void serve(void) {
  /* surefoot: forever */
  for (;;)
    for (int left = __VERIFIER_nondet_int(); left > 0; left--) continue;
}

// proved
// note it may run for ever in serve, in the marked loop at line 7
void calls_server(void) { serve(); }

// proved
// ends a marked loop runs within it
void calls_server_in_loop(int n) {
  while (n-- > 0) serve();
}

// proved
void idles(void) {
  for (;;) continue; // surefoot: forever
}

// proved
void counts_rounds(void) {
  unsigned long rounds = 0;
  do { /* surefoot: forever */
    rounds++;
  } while (1);
}

// proved
void jumps_back(void) {
  // surefoot: forever
again:
  if (__VERIFIER_nondet_int()) goto again;
}

// refuted termination: never ends
void round_hangs(void) {
  for (;;) { /* surefoot: forever */
    while (1) continue;
  }
}

// refuted termination: never ends
void only_first_loop_is_marked(void) {
  // clang-format off
  for (;;) while (1) continue; /* surefoot: forever */
  // clang-format on
}

// refuted termination: never ends
void hangs_after_marked_loop(void) {
  while (__VERIFIER_nondet_int()) continue; /* surefoot: forever */
  for (;;) continue;
}

// refuted termination: never ends
void outer_loop_is_not_marked(void) {
  int is_busy = 0;
  for (;;)
    while (is_busy) continue; /* surefoot: forever */
}

// refuted termination: never ends
void mark_in_string(void) {
  for (const char *text = "/* surefoot: forever */"; *text;) continue;
}

// refuted termination: recursion never ends
void recursion_is_not_excused(int n) {
  while (n > 0) recursion_is_not_excused(n); /* surefoot: forever */
}

// refuted memory
void faults_in_later_round(void) {
  int cell, *p = &cell;
  for (;; p = 0) *p = 1; /* surefoot: forever */
}

// proved
int main(void) {
  serve();
  return 0;
}
