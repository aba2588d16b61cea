// What heap contracts take on trust of their data: the lemmas of lists, and the evaluator.
#include "logic/collections.h"
#include "support/testing.h"
#include "vc/separation/evaluate.h"

#include <glib.h>

enum { FORMULAS = 400, LARGEST_CONSTANT = 20, DEPTH = 3 };

static void test_lemmas_of_lists_follow_by_induction(void **state) {
  (void)state;
  Arena *arena = arena_new();
  FoLogic *logic = fo_logic_new(arena);
  const FoLists *lists = fo_lists_new(logic);
  Diagnostics errors = {0};
  ProveSolvers *solvers = prove_solvers_open(arena, (Strings){0}, NULL, &errors);
  assert_null(prove_begin(solvers, "lists", "lemmas"));
  ProveAxioms earlier = {0};
  vec_each (lemma, &lists->lemmas) {
    ProveGoal goal = {.formula = *lemma, .failure = "", .is_lemma = true};
    assert_true(prove_goal(logic, solvers, earlier, &goal, NULL));
    vec_push(arena, &earlier, prove_axiom(logic, *lemma, lists->type->parameters, PROVE_IF_ALL));
  }
  prove_end(solvers);
  prove_solvers_close(solvers, &errors);
  arena_free(arena);
}

typedef struct {
  FoLogic *logic;
  GRand *random;
} Maker;

static FoTerm *random_term(const Maker *maker, FoTerms variables) {
  int index = g_rand_int_range(maker->random, 0, variables.count + 1);
  if (index == variables.count)
    return integer_number(
        maker->logic, num(g_rand_int_range(maker->random, -LARGEST_CONSTANT, LARGEST_CONSTANT)));
  return integer_plus(maker->logic, variables.items[index], g_rand_int_range(maker->random, -1, 2));
}

static FoTerm *random_formula(const Maker *maker, FoTerms variables, int depth) {
  static const FoKind kinds[] = {FO_AND, FO_OR, FO_IMPLIES, FO_EQUAL, FO_FORALL, FO_EXISTS};
  static const char *const relations[] = {"<", "<=", ">", ">=", NULL};
  FoLogic *logic = maker->logic;
  if (!depth) {
    const char *relation = relations[g_rand_int_range(maker->random, 0, G_N_ELEMENTS(relations))];
    FoTerm *a = random_term(maker, variables), *b = random_term(maker, variables);
    return relation ? fo_builtin(logic, relation, logic->boolean, a, b)
                    : fo_binary(logic, FO_EQUAL, a, b);
  }
  FoKind kind =
      kinds[g_rand_int_range(maker->random, variables.count ? 0 : 4, G_N_ELEMENTS(kinds))];
  if (kind < FO_FORALL) {
    FoTerm *first = random_formula(maker, variables, depth - 1);
    return fo_binary(logic, kind, first, random_formula(maker, variables, depth - 1));
  }
  FoTerm *variable = fo_variable(logic, "x", logic->integer);
  variables.capacity = variables.count;
  vec_push(logic->arena, &variables, variable);
  return fo_bind(logic, kind, fo_terms(logic, variable),
                 random_formula(maker, variables, depth - 1));
}

// Each quantifier ranges further than those around it, so that no bound shows.
static bool holds_by_trial(SepWorld world, FoTerm *formula, int bound) {
  FoTerm **parts = formula->arguments.items;
  if (!fo_has_quantifier(formula)) return sep_evaluate_truth(&world, formula) == TRUTH_YES;
  if (!formula->bound.count) {
    bool a = holds_by_trial(world, parts[0], bound), b = holds_by_trial(world, parts[1], bound);
    return formula->kind == FO_AND     ? a && b
           : formula->kind == FO_OR    ? a || b
           : formula->kind == FO_EQUAL ? a == b
                                       : !a || b;
  }
  bool is_universal = formula->kind == FO_FORALL;
  sep_bind(world.logic, &world.bindings, formula->bound.items[0], NULL);
  for (int value = -bound; value <= bound; value++) {
    *vec_last(&world.bindings.to) = integer_number(world.logic, num(value));
    if (holds_by_trial(world, parts[0], bound + 3) != is_universal) return !is_universal;
  }
  return is_universal;
}

static void test_quantifiers_over_all_integers_agree_with_trial(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  int decided = 0;
  for (int i = 0; i < FORMULAS; i++) {
    Arena *arena = arena_new();
    SepWorld world = {.logic = fo_logic_new(arena)};
    FoTerm *formula = random_formula(&(Maker){world.logic, random}, (FoTerms){0}, DEPTH);
    Truth truth = sep_evaluate_truth(&world, formula);
    decided += truth != TRUTH_UNKNOWN;
    if (truth != TRUTH_UNKNOWN)
      assert_int_equal(truth == TRUTH_YES, holds_by_trial(world, formula, LARGEST_CONSTANT + 12));
    arena_free(arena);
  }
  assert_true(decided > FORMULAS / 2);
}

static void test_what_is_unspecified_is_unknown(void **state) {
  (void)state;
  Arena *arena = arena_new();
  FoLogic *logic = fo_logic_new(arena);
  const FoLists *lists = fo_lists_new(logic);
  SepWorld world = {.logic = logic};
  FoTerm *one = integer_number(logic, num(1)), *zero = integer_number(logic, num(0));
  FoTerm *list = fo_list_cons(lists, one, fo_list_nil(lists, logic->integer));
  assert_int_equal(sep_evaluate_truth(
                       &world, sep_equal(logic, fo_list_apply(lists, lists->nth, list, zero), one)),
                   TRUTH_YES);
  assert_int_equal(sep_evaluate_truth(
                       &world, sep_equal(logic, fo_list_apply(lists, lists->nth, list, one), one)),
                   TRUTH_UNKNOWN);
  assert_int_equal(
      sep_evaluate_truth(&world,
                         sep_less(logic, fo_builtin(logic, "div", logic->integer, one, zero), one)),
      TRUTH_UNKNOWN);
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_lemmas_of_lists_follow_by_induction),
      cmocka_unit_test(test_quantifiers_over_all_integers_agree_with_trial),
      cmocka_unit_test(test_what_is_unspecified_is_unknown),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
