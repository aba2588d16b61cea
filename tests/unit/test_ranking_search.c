#include "support/systems.h"
#include "support/testing.h"
#include "termination/search.h"

enum { STEPS = 20000 };

static bool terminates(const Linear *linear, const System *system, const Ranking **ranking) {
  *ranking = termination_search(linear->arena, system, &(Budget){STEPS});
  return ranking_check(system, *ranking, arena_array(linear->arena, bool, system->locations.count));
}

static void proves_loops_of_each_kind(void **state) {
  const char *const systems[] = {
      // Linear and lexicographic.
      "x, y;; x + y > 0, x > y -> x - 1, y; x + y > 0, x <= y -> x, y - 1",
      "x, c; -> x, 1; c > 0, x > 100 -> x - 10, c - 1; c > 0, x <= 100 -> x + 11, c + 1",
      "x, y, z;; x < y, z > x -> x + 1, y, z; x < y, z <= x -> x, y, z + 1",
      "x;; x > 0, x == 2q + r, 0 <= r, r <= 1 -> q",
      "m, n, r;; r > 0, m >= 0, n >= 0 -> m, r - 1, n; r == 0, n > 0, m >= 0 -> r, n - 1, m",
      "i, j, k;; i <= 100, j <= k -> j, i + 1, k - 1",
      "x, y;; 1 > 2: x >= 0 -> x, 1; 2 > 2: y < x -> x, 2y; 2 > 1: y >= x -> x - 1, y",
      // Disequations and wrap-around.
      "x; x > 0; x != 0 -> x - 1", "x, k;; x != k, x > k -> x - 1, k; x != k, x <= k -> x + 1, k",
      "x; x >= 0, x < 2^32; x != 0, y == x + 1 - 2^32k, y >= 0, y < 2^32 -> y",
      "x, n; x >= 0, x < 2^32, n >= 0, n < 2^32; x != n, y == x + 1 - 2^32k, y >= 0, y < 2^32 -> "
      "y, n",
      "x;; x > 0, x + 1 < 2^31 -> x + 1",
      // Phases.
      "x, y;; x > 0 -> x - 2y + 7, y + 1", "x, y, z;; x > 0 -> x + y, y + z, z - 1",
      "x, y, z;; x >= 0 -> x + y, y + z, z - 1; x >= 0 -> x + z, y + z, z - 1",
      "x, y, z;; x < y -> x + 1, z, z", "x, y, z;; x + y >= 0, x <= z -> 2x + y, y + 1, z",
      "x, y;; x >= 0, y >= 0 -> x + y, y - 1; x >= 0, y < 0 -> x + y, y",
      "y, z;; z >= 0, y >= 1 -> y - 1, a; z >= 0, y < 1 -> y - 1, z - 1",
      // Supporting invariants.
      "x, y; -> x, 2; x >= 0, y + 1 == 2q + r, 0 <= r, r <= 1 -> x - y, q",
      "x, y, z; -> x, 100, 1; x >= 0 -> x - y, y - z, -z",
      "x, y, z; 2y >= z; x >= 0, z == 1 -> x - 2y + 1, y, z", "x, y; y > x; x >= 0 -> x - y, y",
      "x, y, n; x + y >= 0; x <= n -> 2x + y, y + 1, n; x <= n -> x + 1, y, n",
      "x, y, z; -> 1, y, z; 0 > 1: -> -1, y, z; y < 100, z < 100 -> x, y + x, z - x",
      // Cases.
      "x;; x > 0 -> 10 - 2x", "x, y;; x >= 0 -> x + y, -2y - 1",
      "x, y, n;; x > 0, x < n -> y - x - 5, 2y, n", "x, y, z;; x >= 0 -> x + y, z, -z - 1",
      "x, y, z;; x >= 0, x + y >= 0 -> x + y + z, -z - 1, z",
      "x, m; m > 0; x > m -> 0, m; x < m -> x + 1, m",
      "t, i, m; 0 <= i, i < m -> i + 1, i, m; t != i, t <= m -> t + 1, i, m; t != i, t > m -> 0, "
      "i, m",
      "x, y;; x > 0, y > 0 -> x - 1, x; x > 0, y > 0 -> y - 2, x + 1",
      "p, q;; q > 0, q < p -> a, q - 1; p > 0, p < q -> p - 1, a",
      "x, y;; y > 0, x > y -> y - 1, x + y; x > 0, x <= y -> x - 1, x + y;"
      "y > 0, x > y -> x + y, y - 1; x > 0, x <= y -> x + y, x - 1",
      "x, y;; x > 0, y > 0 -> x - 1, a; x > 0, y > 0 -> x, y - 1; x < 0, y > 0 -> x + 1, y;"
      "x < 0, y > 0 -> a, y - 1",
      "x, y, z, t;; x >= y, x <= t + z -> a, y, z - 1, x; x >= y, x <= t + z -> x, y + 1, z, t",
      "x, t, y, u, n; x + y >= 0; x <= n, x >= 2t + y, y > u, x > t -> a, x, b, y, n;"
      "x <= n, x >= 2t + y, y > u, x > t -> a, x, y, u, n",
      "m;; m < 0 -> -m; m > 0 -> m - 1"};
  for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
    System system = system_parse(*state, systems[i]);
    const Ranking *ranking;
    if (!terminates(*state, &system, &ranking)) fail_msg("not proved: %s", systems[i]);
  }
}

static void proves_no_endless_loop(void **state) {
  const char *const systems[] = {"x;; x != 0 -> x - 2",
                                 "x, y;; x > 0 -> x + y, y + 1",
                                 "x, y;; x > 0 -> x - 1, y + 1; y > 0 -> x + 1, y - 1",
                                 "x, y; y >= 0; x > 0 -> x - y, y",
                                 "x;; x > 0 -> 9 - 2x",
                                 "x; x == 1; x != 0, y == x + 2 - 2^32k, y >= 0, y < 2^32 -> y"};
  for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
    System system = system_parse(*state, systems[i]);
    const Ranking *ranking;
    if (terminates(*state, &system, &ranking)) fail_msg("proved: %s", systems[i]);
  }
}

static const char *name_size(void *linear, Term variable) {
  const char *name = system_name(linear, variable);
  return strcmp(name, "s") ? name : "size(sll(x))";
}

static void explains_in_plain_words(void **state) {
  Linear *linear = *state;
  const struct {
    const char *system;
    int location;
    const char *text;
  } cases[] = {
      {"i, n;; i < n, i + 1 < 2^31 -> i + 1, n", 1, "n - i falls"},
      {"i, n;; i < n -> i + 1, n", 0, NULL},
      {"i;; i < 100 -> i + 1", 1, "i rises towards 100"},
      {"x;; x > 0 -> x - 1; x < 0 -> x + 1", 1,
       "by cases: x falls while x >= 1; x rises while x <= -1"},
      {"s;; s >= 1 -> s - 1", 1, "sll(x) gets shorter"},
      {"i, j;; i - j >= 1, n >= 0, m >= 1 -> i - n, j + m", 1, "i - j falls"},
      {"x, y; y >= 1; x > 0 -> x - y, y", 1, "x falls, given y >= 1"},
      {"x, y;; x > 0, y > 0 -> x, y - 1; x > 0 -> x - 1, a", 1, "(x, y) falls lexicographically"},
      {"i, j;; 1 > 2: i > 0 -> i, 9; 2 > 2: j > 0 -> i, j - 1; 2 > 1: j <= 0 -> i - 1, j", 1,
       "i falls"},
      {"i, j;; 1 > 2: i > 0 -> i, 9; 2 > 2: j > 0 -> i, j - 1; 2 > 1: j <= 0 -> i - 1, j", 2,
       "j falls"},
      {"x, k;; x > k -> x - 1, k; x < k -> x + 1, k", 1,
       "by cases: x - k falls while x > k; k - x falls while k > x"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    System system = system_parse(linear, cases[i].system);
    const Ranking *ranking;
    assert_true(terminates(linear, &system, &ranking));
    const char *text =
        termination_explain(linear->arena, &system, ranking, cases[i].location, name_size, linear);
    if (g_strcmp0(text, cases[i].text)) fail_msg("%s: %s", cases[i].system, text);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(proves_loops_of_each_kind),
                                     cmocka_unit_test(proves_no_endless_loop),
                                     cmocka_unit_test(explains_in_plain_words)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}
