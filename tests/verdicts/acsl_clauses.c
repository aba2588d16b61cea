#include <assert.h>
#include <limits.h>
#include <stdlib.h>

#define LIMIT 10
#define IN_RANGE(x, high) (0 <= (x) < (high))
enum colour { RED, GREEN = 5 };

/*@{*/
/*@ requires IN_RANGE(x, LIMIT);
  @ ensures \result == x + GREEN; // a comment
  @*/
// proved
// requires IN_RANGE(x, LIMIT)
int with_macros(int x) { return x + 5; }
/*@}*/

#undef LIMIT
#define LIMIT 0

//@ requires x > LIMIT;
//@ ensures \result > 0;
// proved
int later_macro(int x) { return x; }

#if 0
/*@ ensures \false; */
#endif
//@ ensures ∀ ℤ k; k ≥ x ⇒ k + 1 > \result;
// proved
int in_unicode(int x) { return x; }

//@ ensures \result == (x + 1) % 256 && \result == (unsigned char)(x + 1);
// proved
unsigned char narrow_wraps(unsigned char x) { return x + 1; }

//@ ensures \result > x;
// refuted contracts: 'ensures \result > x' does not hold
// input x is 4294967295
unsigned unsigned_wraps(unsigned x) { return x + 1; }

//@ ensures \result == x / 2 && (x < 0 ==> \result * 2 >= x) && -7 % 2 == -1;
// proved
int division_truncates(int x) { return x / 2; }

//@ requires y != 0;
// refuted arithmetic: overflow
int least_by_minus_one(int x, int y) { return x / y; }

//@ requires \abs(x) < 9999999; ensures \result != 7;
// refuted contracts: does not hold
// input x is 1234567
int needs_the_model(long x) { return x * 3 + 5 == 3703706 ? 7 : 0; }

//@ ensures \result == (x & 0xf0) + 1 && \result <= 241;
// proved
unsigned masks(unsigned x) { return (x & 0xf0) | 1; }

//@ requires 0 <= n < 31; ensures \result == 1 << n && \result > 0;
// proved
int shifts(int n) { return 1 << n; }

//@ requires x < INT_MAX; ensures \result == x + 1;
// proved
int parameters_keep_their_values(int x) { return ++x; }

/*@ behavior up: assumes x >= 0; ensures \result == 1;
    behavior down: assumes x <= 0; ensures x == 0 || \result == 0;
    complete behaviors;
    disjoint behaviors up, down; */
// refuted contracts: two of them apply
// input x is 0
int overlapping(int x) { return x >= 0; }

/*@ behavior small: assumes x < 10; requires x > 0; ensures \result > 0;
    behavior large: assumes x >= 10; ensures \result >= 10; */
// proved
int behavior_requires(int x) { return x; }

//@ ensures \result > 0;
// refuted contracts: 'requires x > 0' of 'behavior_requires' does not hold at this call
int breaks_callee(void) { return behavior_requires(0); }

// proved
void no_contract_meets_callee(int x) { behavior_requires(x > 0 ? x : 1); }

// unknown contracts: 'requires x > 0' of 'behavior_requires' may not hold at this call
void no_contract_may_break_callee(int x) { behavior_requires(x); }

// proved
static int twice(int x) { return 2 * x; }

//@ requires \abs(x) < 100; ensures \result == 4 * x;
// proved
int enters_helper(int x) { return twice(twice(x)); }

int mystery(void);

//@ ensures \true;
// unknown contracts: 'mystery' has no body or contract
int calls_unknown(void) { return mystery(); }

//@ ensures \result == 1;
// refuted assertions: 'assert x != 3' does not hold
int false_assertion(int x) {
  //@ assert x != 3;
  return 1;
}

//@ ensures \result == 1;
// refuted assertions: assert
int false_c_assertion(int x) {
  assert(x != 3);
  return 1;
}

//@ ensures \result > 0;
// proved
int admits(int x) {
  //@ admit x > 0;
  return x;
}

//@ ensures \result > 0;
// proved
int exits_instead(int x) {
  if (x <= 0) exit(1);
  return x;
}

//@ exits \false;
// unknown contracts: 'exits \false' may not hold
void must_not_exit(int x) {
  if (x <= 0) exit(1);
}

//@ requires 0 <= x < 100;
// proved
void labels(int x) {
  x++;
middle:
  x++;
  //@ ghost int saved = x; last:;
  x++;
  //@ assert x == \at(x, Pre) + 3 == \at(x, middle) + 2 == \at(x, last) + 1 == saved + 1;
}

//@ requires 0 <= x < 100;
// unknown contracts: 'y' may change, and is not in 'assigns x'
void statement_frame(int x, int y) {
  //@ assigns x; ensures x == \old(x) + 1;
  x++, y = 0;
}

//@ requires 0 <= x < 100;
// refuted contracts: 'ensures x == \old(x)' does not hold
void statement_ensures(int x) {
  //@ ensures x == \old(x);
  x++;
}

//@ ensures \result == 1;
// unknown contracts: ghost code may only assign to ghost variables
int ghost_interferes(int x) {
  //@ ghost x = 1;
  return x;
}

//@ ensures \result == 1;
// unknown contracts: ghost code needs braces here
int ghost_steals_branch(int x) {
  //@ ghost int seen = 0;
  if (x) /*@ ghost seen = 1; */
    return 1;
  return 1;
}

//@ ensures \result == 1;
// unknown contracts: ghost code may only
int ghost_returns(void) {
  //@ ghost return 1;
  return 0;
}

//@ ensures \result == 1
// unknown contracts: expected ';'
int lacks_semicolon(void) { return 1; }

//@ ensures \fresh(\result, 4);
// unknown contracts: '\fresh' is not supported
int *unsupported_term(void) { return 0; }

//@ assigns \result \from x;
// unknown contracts: '\from', which is not supported
int unsupported_sources(int x) { return x; }

//@ ensures \result == y;
// unknown contracts: 'y' is not declared
int undeclared_name(int x) { return x; }

// unknown contracts: an annotation must be before a statement
int within_expression(int x) { return x + /*@ assert \false; */ 0; }

// unknown contracts: this clause must be before a loop
void invariant_without_loop(int x) {
  //@ loop invariant \false;
  x = 0;
}

//@ ensures \result == 1;
// refuted initialization: uninitialised
int reads_unset(int x) {
  int y;
  if (x) y = 1;
  return y == 1 ? 1 : x - x + 1;
}

//@ requires x != 0; ensures \result == 1;
// proved
int reads_set(int x) {
  int y;
  if (x) y = 1;
  return y;
}

//@ requires x > 0 && x < 0; ensures \false;
// proved
// note its precondition contradicts itself or the axioms
void vacuous(int x) {}

// proved
// requires p |-> v
int has_nothing_to_do_with_annotations(int *p) { return *p; }
