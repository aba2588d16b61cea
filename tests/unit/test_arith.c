#include "arith/arith.h"
#include "support/linear.h"
#include "support/testing.h"

enum { RADIUS = 3, DIMENSION = 4 };

static bool entails(const Linear *linear, const char *facts, const char *goal) {
  Terms parsed = linear_list(linear, facts);
  return arith_entails(&parsed, linear_term(linear, goal));
}

static void proves_what_programs_need(void **state) {
  const char *const cases[][2] = {
      {"x >= 0, x != 0", "x >= 1"},
      {"i <= n, i != n", "i + 1 <= n"},
      {"x >= 0, x <= 3, x != 2, x != 0, x != 1", "x == 3"},
      {"o == 4i, s == 4n, o < s", "o + 4 <= s"},
      {"x == 2q + r, r >= 0, r <= 1, x >= 1", "q < x"},
      {"x == 2q + r, r >= 0, r <= 1, x == 2p + s, s >= 0, s <= 1", "r == s"},
      {"x == 2q, y == 2p + 1", "x != y"},
      {"3x == 5y, x >= 1", "y >= 3"},
      {"y == x + 1 - 2^32k, y >= 0, y < 2^32, x >= 0, x < n, n < 2^32", "y == x + 1"},
      {"y == 8x - 2^64k, y >= 0, y < 2^64, x >= 0, x < 2^31", "k == 0"},
      {"y == 2^64x, z == 2^64y, w == 2^64z, x >= 1", "w >= 2^192"},
      {"a <= b, b <= c, c <= a", "a == c"},
      {"x >= 0, x <= 1, y >= 0, y <= 1", "3x + 5y != 4"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    if (!entails(*state, cases[i][0], cases[i][1])) fail_msg("%s |- %s", cases[i][0], cases[i][1]);
  assert_false(entails(*state, "y == x + 1 - 2^32k, y >= 0, y < 2^32, x >= 0, x < 2^32", "y > x"));
  assert_false(entails(*state, "y == 2^64x, z == 2^64y, w == 2^64z, x >= 1", "w > 2^192"));
}

static void ignores_pointers(void **state) {
  Linear *linear = *state;
  Term pointer = term_fresh(SORT_POINTER), x = linear_term(linear, "x");
  Terms facts = linear_list(linear, "x >= 0");
  vec_push(linear->arena, &facts, term_eq(pointer, TERM_ZERO));
  vec_push(linear->arena, &facts, term_eq(term_add(pointer, x), term_int(-1)));
  vec_push(linear->arena, &facts, term_fact(TERM_CALLBACK, term_plus(x, 1)));
  assert_false(arith_contradictory(&facts));
  assert_true(arith_entails(&facts, term_eq(pointer, TERM_ZERO)));
  assert_false(arith_entails(&facts, term_ne(pointer, term_int(1))));
  assert_false(arith_bounds(&facts, x).has_high);
}

static Terms random_facts(const Linear *linear, const Terms *variables, bool boxed) {
  Terms facts = {0};
  int magnitude = g_rand_int_range(linear->random, 1, 6);
  for (int i = g_rand_int_range(linear->random, 1, 7); i > 0; i--)
    vec_push(linear->arena, &facts, linear_random_fact(linear, variables, magnitude));
  for (int i = 0; i < variables->count && boxed; i++) {
    vec_push(linear->arena, &facts, term_le(variables->items[i], term_int(RADIUS)));
    vec_push(linear->arena, &facts, term_le(term_int(-RADIUS), variables->items[i]));
  }
  return facts;
}

// Within a box the answers must be exact. Without one, no point of the box may contradict them.
static void agrees_with_enumeration(void **state) {
  Linear *linear = *state;
  Terms variables = linear_list(linear, "a, b, c, d"), kept = linear_list(linear, "a, c");
  for (int round = 0; round < 3000; round++) {
    bool boxed = round % 2, satisfiable = false, valid = true;
    Terms facts = random_facts(linear, &variables, boxed);
    Term goal = linear_random_fact(linear, &variables, 2);
    Term sum = linear_random_sum(linear, &variables, 3);
    Interval bounds = arith_bounds(&facts, sum);
    Terms projection = arith_project(linear->arena, &facts, &kept);
    int point[DIMENSION] = {0};
    do {
      if (!linear_all_hold(&facts, &variables, point)) continue;
      satisfiable = true;
      valid &= linear_value(goal, &variables, point);
      assert_true(interval_contains(&bounds, num(linear_value(sum, &variables, point))));
      assert_true(linear_all_hold(&projection, &kept, (int[]){point[0], point[2]}));
    } while (linear_next_point(point, DIMENSION, RADIUS));

    TermMap model = {0};
    bool has_model = arith_model(linear->arena, &facts, &model);
    for (int i = 0; i < facts.count && has_model; i++)
      assert_int_equal(term_substitute(facts.items[i], &model), TERM_TRUE);
    if (boxed || satisfiable) assert_int_equal(arith_contradictory(&facts), !satisfiable);
    if (boxed) assert_int_equal(has_model, satisfiable);
    if (satisfiable && (boxed || !valid)) assert_int_equal(arith_entails(&facts, goal), valid);
  }
}

// Facts built around a known point, with coefficients that overflow machine words.
static void never_refutes_a_planted_solution(void **state) {
  Linear *linear = *state;
  for (int round = 0; round < 500; round++) {
    TermMap planted = {0};
    for (int i = 0; i < 6; i++) {
      Num power = num_power_of_two(g_rand_int_range(linear->random, 0, 70));
      term_map_set(linear->arena, &planted, linear->letters[i],
                   term_number(i % 2 ? power : num_subtract(num(7), power)));
    }
    Terms variables = linear_list(linear, "a, b, c, d, e, f"), facts = {0};
    for (int i = 0; i < 9; i++) {
      Term sum = term_add_scaled(linear_random_sum(linear, &variables, 2),
                                 num_power_of_two(32 * (i % 3)), linear->letters[i % 6]);
      Term value = term_substitute(sum, &planted);
      vec_push(linear->arena, &facts, i < round % 4 ? term_eq(sum, value) : term_le(sum, value));
    }
    assert_false(arith_contradictory(&facts));
    Term sum = linear_random_sum(linear, &variables, 2);
    Interval bounds = arith_bounds(&facts, sum);
    assert_true(interval_contains(&bounds, term_constant(term_substitute(sum, &planted))));
  }
}

static void bounds_and_projects(void **state) {
  Linear *linear = *state;
  Terms facts = linear_list(linear, "i >= 0, i != n, i <= n, n <= 10, o == 4i, z >= 0");
  Interval bounds = arith_bounds(&facts, linear_term(linear, "o + 1"));
  assert_true(bounds.has_low && num_is(bounds.low, 1) && bounds.has_high &&
              num_is(bounds.high, 37));
  Terms kept = linear_list(linear, "o, n"),
        projection = arith_project(linear->arena, &facts, &kept);
  Terms expected = linear_list(linear, "o >= 0, o + 4 <= 4n, n <= 10");
  assert_int_equal(projection.count, expected.count);
  vec_each (fact, &expected) assert_true(terms_contain(&projection, *fact));
}

static void finds_models_near_zero(void **state) {
  Linear *linear = *state;
  Terms facts = linear_list(linear, "x >= -2^31, x < 2^31, y >= -2^31, y < 2^31, x != 0, y > x");
  TermMap model = {0};
  assert_true(arith_model(linear->arena, &facts, &model));
  Terms near = linear_list(linear, "x >= -2, y <= 2");
  vec_each (fact, &near) assert_int_equal(term_substitute(*fact, &model), TERM_TRUE);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(proves_what_programs_need),
                                     cmocka_unit_test(ignores_pointers),
                                     cmocka_unit_test(agrees_with_enumeration),
                                     cmocka_unit_test(never_refutes_a_planted_solution),
                                     cmocka_unit_test(bounds_and_projects),
                                     cmocka_unit_test(finds_models_near_zero)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}
