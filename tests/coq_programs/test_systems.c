// Whatever argument the kernel accepts, Coq accepts its translation.
#include "certify/coq.h"
#include "certify/termination.h"
#include "support/systems.h"
#include "support/testing.h"
#include "termination/search.h"

enum { COQ_SECONDS = 600 };

static void add_claim(const Linear *linear, json_t *claims, const System *system,
                      const Ranking *ranking) {
  json_t *statement, *proof;
  const char *obstacle = termination_certify(linear->arena, system, ranking, &statement, &proof);
  if (obstacle) fail_msg("%s", obstacle);
  json_array_append_new(claims, json_pack("{ss so so}", "kind", "termination", "statement",
                                          statement, "proof", proof));
}

static void coq_accepts_each_rule(void **state) {
  Linear *linear = *state;
  json_auto_t *claims = json_array();
  int uses[RANKING_TRANSITION_INVARIANT + 1] = {0};
  for (int round = 0; round < 120; round++) {
    System system = system_random(linear, round);
    const Ranking *ranking = round % 3
                                 ? termination_search(linear->arena, &system, &(Budget){20000})
                                 : ranking_by_terminator(linear, &system);
    if (!ranking_check(&system, ranking, (bool[3]){0})) continue;
    add_claim(linear, claims, &system, ranking);
    vec_each (step, &ranking->steps) uses[step->rule]++;
  }
  const char *const written[] = {
      "x, y;; x > 0 -> x + y, y - 1",
      "x, y;; x != 0, x >= 0, x < 2^8, a == 2x - 2^8k, a >= 0, a < 2^8 -> 2x - 2^8k, y",
      "x, y;; x != y, x > y -> x - 1, y; x != y, x < y -> x + 1, y",
      "x, y;; x != 0, x > 0 -> 1 - x, y; x < 0 -> -1 - x, y",
      "x, y; 0 > 1: y == 1 -> x, y; x > 0 -> x - y, y"};
  for (size_t i = 0; i < G_N_ELEMENTS(written); i++) {
    System system = system_parse(linear, written[i]);
    const Ranking *ranking = termination_search(linear->arena, &system, &(Budget){300000});
    add_claim(linear, claims, &system, ranking);
    vec_each (step, &ranking->steps) uses[step->rule]++;
  }
  for (size_t rule = 0; rule < G_N_ELEMENTS(uses); rule++)
    if (!uses[rule]) fail_msg("rule %zu was not used", rule);
  CoqOutcome outcome = coq_check(linear->arena, claims, COQ_SECONDS);
  if (outcome.kind != COQ_ACCEPTED) fail_msg("claim %zu: %s", outcome.accepted, outcome.reason);
}

static void an_argument_that_leaves_a_cycle_is_not_certified(void **state) {
  Linear *linear = *state;
  System system = system_parse(linear, "x, y;; x > 0 -> x - 1, y; y > 0 -> x, y");
  const Ranking *ranking = termination_search(linear->arena, &system, &(Budget){20000});
  json_t *statement, *proof;
  assert_non_null(termination_certify(linear->arena, &system, ranking, &statement, &proof));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(coq_accepts_each_rule),
      cmocka_unit_test(an_argument_that_leaves_a_cycle_is_not_certified)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}
