#include "ir/graph.h"
#include "support/systems.h"
#include "support/testing.h"
#include "termination/search.h"

// A claim about a case or an edge, over the variables of a location.
typedef struct {
  RankingRule rule;
  int index, location;
  const char *text;
} Line;

static Term over_location(const Linear *linear, const System *system, int location, Term term) {
  vec_each (variable, &system->locations.items[location].variables)
    term = term_replace(term, linear->letters[term_node(*variable)->tag], *variable);
  return term;
}

// Consecutive lines of one rule make one step, unless a line without text parts them.
static bool accepts(const Linear *linear, const System *system, const Line *lines, size_t count) {
  Ranking ranking = {0};
  for (size_t i = 0; i < count; i++) {
    if (!lines[i].text) continue;
    if (i == 0 || lines[i].rule != lines[i - 1].rule || !lines[i - 1].text)
      vec_push(linear->arena, &ranking.steps,
               (RankingStep){.rule = lines[i].rule, .separated = lines[i].location, .bits = 4});
    Term term =
        over_location(linear, system, lines[i].location, linear_term(linear, lines[i].text));
    vec_push(linear->arena, &vec_last(&ranking.steps)->claims,
             (RankingClaim){.index = lines[i].index, .term = term});
  }
  return ranking_check(system, &ranking, arena_array(linear->arena, bool, system->locations.count));
}

#define ACCEPTS(system, ...)                                                                       \
  accepts(*state, &(system), (Line[]){__VA_ARGS__}, sizeof((Line[]){__VA_ARGS__}) / sizeof(Line))

static void refuses_tampered_functions(void **state) {
  System loop = system_parse(*state, "i, n;; i < n -> i + 1, n");
  assert_true(ACCEPTS(loop, {RANKING_DESCENT, 1, 1, "n - i"}));
  assert_false(ACCEPTS(loop, {RANKING_DESCENT, 1, 1, "i - n"}));
  assert_false(ACCEPTS(loop, {RANKING_DESCENT, 1, 1, "-i"}));
  assert_false(ACCEPTS(loop, {RANKING_DESCENT, 1, 1, "7"}));
  assert_false(ACCEPTS(loop, {RANKING_DESCENT, 1, 1, "n >= i"}));
  assert_false(ACCEPTS(loop, {RANKING_DESCENT, 2, 1, "n - i"}));
  assert_false(ACCEPTS(loop, {RANKING_DESCENT, 1, 1, "n - i"}, {0}, {RANKING_DESCENT, -1, 1, "0"}));

  // A variable that each step chooses anew is no measure.
  System chosen = system_parse(*state, "i;; i < n -> i + 1");
  assert_false(ACCEPTS(chosen, {RANKING_DESCENT, 1, 1, "n - i"}));

  System seesaw = system_parse(*state, "x, y;; x > 0 -> x - 1, y + 1; y > 0 -> x + 1, y - 1");
  assert_false(ACCEPTS(seesaw, {RANKING_DESCENT, 1, 1, "x"}, {0}, {RANKING_DESCENT, 1, 1, "y"}));

  // A function must cover the whole component.
  System detour = system_parse(*state, "x;; 1 > 2: x > 0 -> x - 1; 2 > 1: -> x + 1");
  assert_false(ACCEPTS(detour, {RANKING_DESCENT, 1, 1, "x"}));
  assert_false(ACCEPTS(detour, {RANKING_DESCENT, 1, 1, "x"}, {RANKING_DESCENT, 2, 2, "x"}));
}

static void refuses_tampered_invariants(void **state) {
  const Line invariant = {RANKING_INVARIANT, 1, 1, "y >= 1"},
             descent = {RANKING_DESCENT, 1, 1, "x"};
  System holds = system_parse(*state, "x, y; y >= 1; x > 0 -> x - y, y + 1");
  System not_at_entry = system_parse(*state, "x, y; y >= 0; x > 0 -> x - y, y");
  System not_kept = system_parse(*state, "x, y; y >= 1; x > 0 -> x - y, y - 1");
  assert_true(ACCEPTS(holds, invariant, descent));
  assert_false(ACCEPTS(holds, descent));
  assert_false(ACCEPTS(not_at_entry, invariant, descent));
  assert_false(ACCEPTS(not_at_entry, {RANKING_INVARIANT, 0, 0, "y >= 1"}, invariant, descent));
  assert_false(ACCEPTS(not_kept, invariant, descent));
  assert_false(ACCEPTS(not_kept, {RANKING_INVARIANT, 1, 1, "0 == 1"}));
}

static void makes_cases_cover(void **state) {
  const Line split = {RANKING_SPLIT_CASES, 1, 1, "x > 0"}, positive = {RANKING_DESCENT, 1, 1, "x"};
  System inwards = system_parse(*state, "x;; x > 0 -> x - 1; x < 0 -> x + 1");
  assert_true(ACCEPTS(inwards, split, positive, {0}, {RANKING_DESCENT, 2, 1, "-x"}));
  assert_false(ACCEPTS(inwards, split, positive));

  // Both halves of the start are starts.
  System at_start = system_parse(*state, "x; 0 > 0: x != 0 -> x - 1");
  assert_false(
      ACCEPTS(at_start, {RANKING_SPLIT_CASES, 0, 0, "x >= 0"}, {RANKING_DESCENT, 0, 0, "x"}));
  assert_false(
      ACCEPTS(at_start, {RANKING_SPLIT_EDGES, 0, 0, "x >= 0"}, {RANKING_DESCENT, 0, 0, "x"}));

  System chosen = system_parse(*state, "x;; a >= 0 -> x");
  assert_false(ACCEPTS(chosen, {RANKING_SPLIT_CASES, 1, 1, "a < 0"}));
  assert_false(ACCEPTS(chosen, {RANKING_SEPARATE, 1, 1, "0"}));
  assert_false(ACCEPTS(chosen, {RANKING_SEPARATE, 1, 0, "0"}));
}

static void refuses_tampered_doublings(void **state) {
  const Line x = {RANKING_DOUBLING, 1, 1, "x"};
  const struct {
    const char *system;
    bool ends;
  } cases[] = {{"x;; 0 < x, x < 16 -> 2x - 16k", true},
               {"x;; -16 < x, x < 16, x != 0 -> 6x + 32k", true},
               {"x;; 0 < x, x < 16 -> 3x - 16k", false},
               {"x;; 0 <= x, x < 16 -> 2x - 16k", false},
               {"x;; 0 < x, x <= 16 -> 2x - 16k", false},
               {"x;; -16 <= x, x < 0 -> 2x - 16k", false},
               {"x;; 0 < x, x < 16 -> 2x - 8k", false},
               {"x;; 0 < x, x < 16 -> 2x - 16k + 1", false},
               {"x;; 0 < x, x < 16 -> 2x - 16k; x == 2q -> q", false}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    System system = system_parse(*state, cases[i].system);
    if (ACCEPTS(system, x) != cases[i].ends) fail_msg("%s", cases[i].system);
  }
}

// The cut is location 1, and `u` and `v` are its saved variables. Summaries are parted by
// semicolons, and are at the cut unless they start with "2:".
static bool accepts_summaries(const Linear *linear, const char *text, const char *measures,
                              const char *summaries) {
  System system = system_parse(linear, text);
  RankingStep step = {.rule = RANKING_TRANSITION_INVARIANT, .saved = linear_list(linear, "u, v")};
  Terms sums = linear_list(linear, measures);
  vec_each (sum, &sums)
    vec_push(linear->arena, &step.claims,
             (RankingClaim){.index = 1, .term = over_location(linear, &system, 1, *sum)});
  g_auto(GStrv) parts = g_strsplit(summaries, ";", 0);
  for (char **part = parts; *part; part++) {
    bool is_elsewhere = g_str_has_prefix(*part, "2:");
    Summary summary = {1 + is_elsewhere, linear_list(linear, is_elsewhere ? *part + 2 : *part)};
    vec_each (fact, &summary.facts) *fact = over_location(linear, &system, summary.index, *fact);
    vec_push(linear->arena, &step.summaries, summary);
  }
  return ranking_check(&system, &(Ranking){{&step, 1, 1}},
                       arena_array(linear->arena, bool, system.locations.count));
}

static void refuses_tampered_transition_invariants(void **state) {
  const char *ordered = "x, y;; x > 0 -> x - 1, a; y > 0 -> x, y - 1";
  const char *closed = "x < u, u >= 0; x <= u, y < v, v >= 0, u >= 0; x == u, y < v, v >= 0";
  assert_true(accepts_summaries(*state, ordered, "x, y", closed));
  assert_false(accepts_summaries(*state, ordered, "x", closed));
  assert_false(accepts_summaries(*state, ordered, "x, -y", closed));
  assert_false(accepts_summaries(*state, ordered, "x, y", "x < u, u >= 0"));
  assert_false(accepts_summaries(*state, ordered, "x, y", "x < u; x <= u, y < v"));
  assert_false(accepts_summaries(*state, ordered, "x, y", ""));

  // That each single step is ranked proves nothing.
  assert_false(accepts_summaries(*state, "x, y;; x > 0 -> x - 1, y + 1; y > 0 -> x + 1, y - 1",
                                 "x, y", "x < u, u >= 0; y < v, v >= 0"));

  const char *detour = "x, y;; 1 > 2: x > 0 -> x - 1, y; 2 > 1: -> x, y";
  assert_true(accepts_summaries(*state, detour, "x", "x < u, u >= 0;2: x < u, u >= 0"));
  assert_false(accepts_summaries(*state, detour, "x", "x < u, u >= 0"));
  assert_false(accepts_summaries(*state, "x, y;; 1 > 2: x > 0 -> x - 1, y; 2 > 1: -> x, y; 2 > 2:",
                                 "x", "x < u, u >= 0;2: x < u, u >= 0"));

  // A summary can neither speak of what a step chooses nor have a saved variable taken for it.
  assert_false(accepts_summaries(*state, "x, y;; x > 0, a < 0 -> x - 1, y; a >= 0 -> x, y", "x",
                                 "x < u, u >= 0, a < 0"));
  assert_false(accepts_summaries(*state, "x, y;; u > x, u >= 0 -> x, y", "x", "x < u, u >= 0"));
}

enum { RADIUS = 4, SIDE = 2 * RADIUS + 1, LOCATIONS = 3, STATES = LOCATIONS * SIDE * SIDE };

static int state_number(int location, int64_t x, int64_t y) {
  bool inside = labs(x) <= RADIUS && labs(y) <= RADIUS;
  return inside ? (int)((location * SIDE + x + RADIUS) * SIDE + y + RADIUS) : -1;
}

// Finds the locations that some run within a small box visits for ever.
static void find_endless_locations(const Linear *linear, const System *system, bool *endless) {
  Graph steps = graph_new(linear->arena, STATES);
  for (int i = 0; i < system->transitions.count; i++) {
    const Transition *transition = &system->transitions.items[i];
    Terms scope = system_scope(linear, system, transition->source);
    int point[3] = {0};
    do {
      int next = state_number(transition->target,
                              linear_value(transition->updates.items[0], &scope, point),
                              linear_value(transition->updates.items[1], &scope, point));
      if (next >= 0 && linear_all_hold(&transition->guard, &scope, point))
        vec_push(linear->arena,
                 &steps.successors[state_number(transition->source, point[0], point[1])], next);
    } while (linear_next_point(point, 3, RADIUS));
  }
  const int *component = graph_cycles(linear->arena, &steps).component;
  bool reached[STATES] = {0};
  Ints pending = {0};
  for (int i = 0; i < SIDE * SIDE; i++) vec_push(linear->arena, &pending, i);
  while (pending.count) {
    int state = pending.items[--pending.count];
    if (reached[state]) continue;
    reached[state] = true;
    vec_each (next, &steps.successors[state]) {
      endless[state / (SIDE * SIDE)] |= component[*next] == component[state];
      vec_push(linear->arena, &pending, *next);
    }
  }
}

// Returns whether the argument shows that all runs end.
static bool assert_sound(const Linear *linear, const System *system, const Ranking *ranking) {
  bool endless[LOCATIONS] = {0}, bounded[LOCATIONS];
  find_endless_locations(linear, system, endless);
  bool proved = ranking_check(system, ranking, bounded);
  for (int i = 0; i < LOCATIONS; i++) assert_false(endless[i] && bounded[i]);
  return proved;
}

// Each argument is also tried on a changed system, and with a changed claim.
static void agrees_with_exhaustive_runs(void **state) {
  Linear *linear = *state;
  int proved = 0, rounds = 400;
  for (int round = 0; round < rounds; round++) {
    System system = system_random(linear, round);
    const Ranking *ranking = termination_search(linear->arena, &system, &(Budget){4000});
    proved += assert_sound(linear, &system, ranking);
    for (int i = 0; i < system.transitions.count; i++) {
      Transition *changed = &system.transitions.items[i], original = *changed;
      transition_randomize(linear, &system, changed);
      assert_sound(linear, &system, ranking);
      *changed = original;
    }
    if (!ranking->steps.count) continue;
    RankingStep *step =
        &ranking->steps.items[g_rand_int_range(linear->random, 0, ranking->steps.count)];
    if (step->rule == RANKING_SEPARATE || round % 3 == 0) step->claims.items->index ^= 1;
    else if (step->rule != RANKING_DESCENT)
      step->claims.items->term = term_not(step->claims.items->term);
    else step->claims.items->term = term_scale(num(-1), step->claims.items->term);
    assert_sound(linear, &system, ranking);
  }
  assert_in_range(proved, rounds / 4, rounds * 3 / 4);
}

// Each invariant is also tried on a changed system, and without one of its facts or summaries.
static void terminator_agrees_with_exhaustive_runs(void **state) {
  Linear *linear = *state;
  int with_invariant = 0;
  for (int round = 0; round < 400; round++) {
    System system = system_random(linear, round);
    const Ranking *ranking = ranking_by_terminator(linear, &system);
    if (!assert_sound(linear, &system, ranking) || !ranking->steps.count) continue;
    RankingStep *step = ranking->steps.items;
    with_invariant += step->summaries.count > 0;
    for (int tampering = 0; tampering < 3; tampering++) {
      for (int i = 1; i < system.transitions.count; i++) {
        Transition *changed = &system.transitions.items[i], original = *changed;
        transition_randomize(linear, &system, changed);
        assert_sound(linear, &system, ranking);
        *changed = original;
      }
      if (tampering && step->summaries.count) step->summaries.count--;
      else
        vec_each (summary, &step->summaries) summary->facts.count -= summary->facts.count > 0;
    }
  }
  assert_true(with_invariant >= 40);
}

static void terminator_ranks_the_loop_of_the_talk(void **state) {
  System system = system_parse(*state, "i, j;; i - j >= 1, n >= 0, m >= 1 -> i - n, j + m");
  const Ranking *ranking = ranking_by_terminator(*state, &system);
  assert_true(ranking_check(&system, ranking, (bool[2]){0}));
  assert_string_equal(
      termination_explain(((Linear *)*state)->arena, &system, ranking, 1, system_name, *state),
      "i - j falls");
}

static void excuses_only_runs_through_excused_steps(void **state) {
  System system = system_parse(*state, "x;; -> a; x > 0 -> x - 1");
  const Line descent = {RANKING_DESCENT, 1, 1, "x"};
  assert_false(ACCEPTS(system, descent));
  system.transitions.items[1].is_excused = true;
  assert_true(ACCEPTS(system, descent));
  assert_false(ACCEPTS(system, {0}));
  // An invariant must hold across an excused step too.
  assert_false(ACCEPTS(system, {RANKING_INVARIANT, 1, 1, "0 == 1"}));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(refuses_tampered_functions),
                                     cmocka_unit_test(refuses_tampered_invariants),
                                     cmocka_unit_test(refuses_tampered_doublings),
                                     cmocka_unit_test(refuses_tampered_transition_invariants),
                                     cmocka_unit_test(terminator_agrees_with_exhaustive_runs),
                                     cmocka_unit_test(terminator_ranks_the_loop_of_the_talk),
                                     cmocka_unit_test(excuses_only_runs_through_excused_steps),
                                     cmocka_unit_test(makes_cases_cover),
                                     cmocka_unit_test(agrees_with_exhaustive_runs)};
  return cmocka_run_group_tests(tests, linear_set_up, linear_tear_down);
}
