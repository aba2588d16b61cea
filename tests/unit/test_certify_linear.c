#include "certify/linear.h"
#include "support/linear.h"
#include "support/testing.h"

enum { RADIUS = 3, DIMENSION = 4 };

static LinearFacts with_first(Arena *arena, Term sum, const LinearFacts *rest) {
  LinearFacts facts = {0};
  vec_push(arena, &facts, (LinearFact){TERM_NONNEGATIVE, sum});
  vec_each (fact, rest) vec_push(arena, &facts, *fact);
  return facts;
}

static void assert_refutes(Arena *arena, const LinearFacts *facts, const Refutation *proof) {
  if (proof->kind == REFUTATION_FARKAS) {
    Term total = TERM_ZERO;
    vec_each (multiplier, &proof->multipliers) {
      assert_in_range(multiplier->position, 0, facts->count - 1);
      LinearFact fact = facts->items[multiplier->position];
      assert_true(fact.kind == TERM_EQUATION ||
                  (fact.kind == TERM_NONNEGATIVE && num_sign(multiplier->factor) > 0));
      total = term_add_scaled(total, multiplier->factor, fact.sum);
    }
    assert_true(term_is_constant(total) && num_sign(term_constant(total)) < 0);
    return;
  }
  bool differs = proof->kind == REFUTATION_DIFFER;
  assert_true(!differs || facts->items[proof->position].kind == TERM_DISEQUATION);
  Term sum = differs ? facts->items[proof->position].sum : proof->sum;
  LinearFacts above = with_first(arena, term_plus(sum, differs ? -1 : 0), facts);
  LinearFacts below = with_first(arena, term_subtract(term_int(-1), sum), facts);
  assert_refutes(arena, &above, proof->above);
  assert_refutes(arena, &below, proof->below);
}

static bool is_refuted(Arena *arena, const Terms *terms) {
  LinearFacts facts = {0};
  vec_each (term, terms) vec_push(arena, &facts, linear_fact_of(*term));
  const Refutation *proof = linear_refute(arena, &facts);
  if (proof) assert_refutes(arena, &facts, proof);
  return proof;
}

static void refutes_what_only_integers_contradict(void **state) {
  Linear *linear = *state;
  const char *const cases[] = {
      "z >= 0, x >= 0, x <= 3, x != 2, x != 0, x != 1, x != 3",
      "o == 4i, s == 4n, o < s, o + 4 > s",
      "x == 2q + r, r >= 0, r <= 1, x == 2p + s, s >= 0, s <= 1, r != s",
      "x == 2q, x == 2p + 1",
      "3x == 5y, x >= 1, y < 3",
      "y == x + 1 - 2^32k, y >= 0, y < 2^32, x >= 0, x < n, n < 2^32, y != x + 1",
      "y == 2^64x, z == 2^64y, w == 2^64z, x >= 1, w < 2^192"};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    Terms facts = linear_list(linear, cases[i]);
    if (!is_refuted(linear->arena, &facts)) fail_msg("%s", cases[i]);
  }
}

static void agrees_with_enumeration(void **state) {
  Linear *linear = *state;
  Terms variables = {linear->letters, DIMENSION, DIMENSION};
  for (int round = 0; round < 1000; round++) {
    Terms facts = {0};
    for (int i = g_rand_int_range(linear->random, 1, 7); i > 0; i--)
      vec_push(linear->arena, &facts, linear_random_fact(linear, &variables, 1 + round % 5));
    vec_each (variable, &variables) {
      vec_push(linear->arena, &facts, term_le(*variable, term_int(RADIUS)));
      vec_push(linear->arena, &facts, term_le(term_int(-RADIUS), *variable));
    }
    int point[DIMENSION] = {0};
    bool is_solved = false;
    do is_solved = linear_all_hold(&facts, &variables, point);
    while (!is_solved && linear_next_point(point, DIMENSION, RADIUS));
    assert_int_equal(is_refuted(linear->arena, &facts), !is_solved);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(refutes_what_only_integers_contradict),
                                     cmocka_unit_test(agrees_with_enumeration)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}
