#include "arith/hull.h"
#include "support/linear.h"
#include "support/testing.h"

static bool entails_all(const Terms *facts, const Terms *goals) {
  for (int i = 0; i < goals->count; i++)
    if (!arith_entails(facts, goals->items[i])) return false;
  return true;
}

// Iterates one loop to a fixed point, with its guard as the hints. Returns the number of joins.
static int iterate(Arena *arena, Terms *invariant, const Terms *variables, const Terms *guard,
                   const Terms *updates, const Terms *hints) {
  for (int round = 0;; round++) {
    Terms facts = *invariant;
    vec_unshare(arena, &facts);
    for (int i = 0; i < guard->count; i++) vec_push(arena, &facts, guard->items[i]);
    Terms image = hull_image(arena, &facts, variables, updates);
    if (arith_contradictory(&facts) || entails_all(&image, invariant)) return round;
    assert_true(round < 20);
    *invariant = hull_join(arena, invariant, &image, variables,
                           &(Hints){.facts = hints ? *hints : (Terms){0}}, round);
  }
}

static void finds_the_invariants_of_common_loops(void **state) {
  Linear *linear = *state;
  const struct {
    const char *variables, *start, *guard, *updates, *expected;
  } loops[] = {
      {"i, n", "i == 0, n >= 0, n < 2^31", "i < n", "i + 1, n", "0 <= i, i <= n, n < 2^31"},
      {"i, n", "i == 0, n >= 5, n <= 90", "i != n", "i + 1, n", "0 <= i, i <= n"},
      {"i", "i == 0", "i < 100", "i + 1", "0 <= i, i <= 100"},
      {"i", "i == 100", "i > 0", "i - 1", "0 <= i, i <= 100"},
      {"a, b, s", "a == s, b == 0, s >= 0", "a > 0", "a - 1, b + 1, s",
       "a + b == s, a >= 0, b >= 0"},
      {"i, o, n, s", "i == 0, o == 0, s == 4n, n >= 1", "i + 1 < n", "i + 1, o + 4, n, s",
       "o == 4i, o + 4 <= s, o >= 0"},
      {"o, s", "o == 0, s >= 4", "o + 8 <= s", "o + 4, s", "o + 4 <= s"},
      {"x, y", "x == 3, y >= 1, y < 4", "x < 1000", "x + y, y", "x >= 1, y >= 1"},
      {"i, j, n", "i == 0, j == 0, n >= 0", "i < n, 0 <= d, d <= 1", "i + 1, j + d, n",
       "0 <= j, j <= i, i <= n"},
      {"i, y", "i == 0, y >= 0", "d >= 4", "i + 1, y + d", "y >= 4i"},
      {"i, s", "i == 0, s == 0", "", "i + 1, s + i", "i >= 0, s >= 0"},
      {"x, y", "x != 0, y == 1", "", "x, -y", "x != 0, y != 0, y <= 1, y >= -1"},
      {"x, y", "x == 7, y >= 0, y < 256", "", "y, x", "x >= 0, x < 256, y < 256"}};
  for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
    Terms variables = linear_list(linear, loops[i].variables);
    Terms invariant = linear_list(linear, loops[i].start);
    Terms guard = linear_list(linear, loops[i].guard);
    Terms updates = linear_list(linear, loops[i].updates);
    Terms expected = linear_list(linear, loops[i].expected);
    int rounds = iterate(linear->arena, &invariant, &variables, &guard, &updates, &guard);
    if (!entails_all(&invariant, &expected)) fail_msg("missed %s", loops[i].expected);
    assert_in_range(rounds, 1, 6);
    assert_in_range(invariant.count, 1, 6);
  }
}

static void assert_join_keeps(const Linear *linear, const char *known, const char *added, int round,
                              const char *expected) {
  Terms sides[] = {linear_list(linear, known), linear_list(linear, added)};
  Terms variables = linear_list(linear, "a, b, n"), wanted = linear_list(linear, expected);
  Terms joined = hull_join(linear->arena, &sides[0], &sides[1], &variables, &(Hints){0}, round);
  if (!entails_all(&joined, &wanted)) fail_msg("missed %s", expected);
}

// Each variable's bound implies one for the other, and they take turns to grow.
static void settles_bounds_that_imply_each_other(void **state) {
  Linear *linear = *state;
  Terms variables = linear_list(linear, "a, b"), updates = linear_list(linear, "b, a + 1");
  Terms invariant = linear_list(linear, "a == 40, b == 70"), none = {0};
  assert_in_range(iterate(linear->arena, &invariant, &variables, &none, &updates, &none), 1, 12);
}

static void keeps_what_neither_side_states(void **state) {
  assert_join_keeps(*state, "b == 1, a >= 1, n > a", "a == 1, b >= 1, n > b", 2, "n >= a + b");
  assert_join_keeps(*state, "a == 0, n <= 1000", "a == 1, n <= 999", 0, "a + n <= 1000");
  assert_join_keeps(*state, "0 <= a, a <= n, n <= 2", "a == 0, 0 <= n, n <= 31", 5,
                    "a <= n, n <= 31");
}

// Every state of a concrete run must satisfy the invariant, and the iteration must end.
static void covers_the_runs_of_random_loops(void **state) {
  Linear *linear = *state;
  Terms variables = linear_list(linear, "a, b, c");
  for (int round = 0; round < 400; round++) {
    Terms invariant = {0}, guard = {0}, updates = {0};
    int point[3];
    for (int i = 0; i < 3; i++) {
      point[i] = g_rand_int_range(linear->random, -3, 4);
      Term start = term_int(point[i]), variable = variables.items[i];
      vec_push(linear->arena, &invariant,
               g_rand_boolean(linear->random) ? term_eq(variable, start)
                                              : term_le(start, variable));
      vec_push(linear->arena, &updates,
               round % 2 ? linear_random_sum(linear, &variables, 1)
                         : term_plus(variable, g_rand_int_range(linear->random, -2, 3)));
    }
    vec_push(linear->arena, &guard, linear_random_fact(linear, &variables, 3));
    iterate(linear->arena, &invariant, &variables, &guard, &updates, &guard);
    for (int step = 0; step < 12; step++) {
      assert_true(linear_all_hold(&invariant, &variables, point));
      if (!linear_all_hold(&guard, &variables, point)) break;
      int next[3];
      for (int i = 0; i < 3; i++) next[i] = (int)linear_value(updates.items[i], &variables, point);
      memcpy(point, next, sizeof point);
    }
  }
}

static void joins_contain_both_sides(void **state) {
  Linear *linear = *state;
  Terms variables = linear_list(linear, "a, b, c");
  for (int round = 0; round < 1000; round++) {
    Terms sides[3] = {0};
    for (int i = 0; i < 9; i++)
      vec_push(linear->arena, &sides[i % 3], linear_random_fact(linear, &variables, 2));
    Terms joined = hull_join(linear->arena, &sides[0], &sides[1], &variables,
                             &(Hints){sides[2], variables}, round % 40);
    int point[3] = {0};
    do {
      if (linear_all_hold(&sides[0], &variables, point) ||
          linear_all_hold(&sides[1], &variables, point))
        assert_true(linear_all_hold(&joined, &variables, point));
    } while (linear_next_point(point, 3, 4));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_invariants_of_common_loops),
                                     cmocka_unit_test(keeps_what_neither_side_states),
                                     cmocka_unit_test(settles_bounds_that_imply_each_other),
                                     cmocka_unit_test(covers_the_runs_of_random_loops),
                                     cmocka_unit_test(joins_contain_both_sides)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}
