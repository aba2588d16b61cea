// The prover by instances, against formulas whose truth in one model is found by brute force.
#include "support/testing.h"
#include "vc/c/integer.h"

#include <glib.h>

enum { TRIALS = 300, FACTS = 5, TABLE = 7, DEEPEST = 3, REACH = 3, CONSTANTS = 2 };

// The model: a function of period TABLE, and values for the variables, constants first.
typedef struct {
  FoLogic *logic;
  GRand *random;
  FoSymbol *function;
  int table[TABLE];
  FoTerm *variables[CONSTANTS + DEEPEST];
  int values[CONSTANTS + DEEPEST];
} World;

static int between(const World *world, int low, int high) {
  return g_rand_int_range(world->random, low, high + 1);
}

static FoTerm *number(const World *world, int value) {
  return integer_number(world->logic, num(value));
}

static FoTerm *apply(const World *world, FoTerm *argument) {
  return fo_call(world->logic, world->function, (FoSorts){0}, fo_terms(world->logic, argument));
}

static FoTerm *random_term(const World *world, int known, int depth) {
  FoLogic *logic = world->logic;
  if (!depth)
    return between(world, 0, 3) ? world->variables[between(world, 0, known - 1)]
                                : number(world, between(world, -2, 2));
  FoTerm *a = random_term(world, known, depth - 1), *b = random_term(world, known, 0);
  static const char *const names[] = {"+", "-", "*", "div", "mod"};
  int kind = between(world, 0, 9);
  if (kind >= 5) return apply(world, a);
  return fo_builtin(logic, names[kind], logic->integer, a,
                    kind < 3 ? b : number(world, between(world, 1, 3)));
}

// Each quantifier ranges from -REACH to REACH.
static FoTerm *random_formula(const World *world, int known, int depth) {
  FoLogic *logic = world->logic;
  int kind = depth ? between(world, 0, 5) : 5;
  if (kind == 5) {
    FoTerm *a = random_term(world, known, 2);
    return integer_relate(logic, between(world, RELATION_EQ, RELATION_LE), a,
                          random_term(world, known, 1));
  }
  FoTerm *first = random_formula(world, known + (kind < 2), depth - 1);
  if (kind >= 2)
    return fo_binary(logic, (FoKind[]){FO_OR, FO_IMPLIES, FO_EQUAL}[kind - 2], first,
                     random_formula(world, known, depth - 1));
  FoTerm *variable = world->variables[known];
  FoTerm *in_range =
      fo_binary(logic, FO_AND, integer_relate(logic, RELATION_LE, number(world, -REACH), variable),
                integer_relate(logic, RELATION_LE, variable, number(world, REACH)));
  return fo_bind(logic, kind ? FO_FORALL : FO_EXISTS, fo_terms(logic, variable),
                 fo_binary(logic, kind ? FO_IMPLIES : FO_AND, in_range, first));
}

static int evaluate(World *world, const FoTerm *term) {
  FoTerm *const *parts = term->arguments.items;
  Num literal;
  if (term->kind == FO_LITERAL)
    return integer_is_number(term, &literal) ? (int)num_int64(literal)
                                             : term == world->logic->truth;
  if (term->kind == FO_VARIABLE || term->bound.count) {
    int index = 0, is_all = term->kind == FO_FORALL;
    while (world->variables[index] != (term->bound.count ? *term->bound.items : term)) index++;
    if (term->kind == FO_VARIABLE) return world->values[index];
    for (world->values[index] = -REACH; world->values[index] <= REACH; world->values[index]++)
      if (evaluate(world, parts[0]) != is_all) return !is_all;
    return is_all;
  }
  int a = evaluate(world, parts[0]), b = term->arguments.count > 1 ? evaluate(world, parts[1]) : 0;
  switch (term->kind == FO_BUILTIN ? *term->text : (int)term->kind) {
  case FO_CALL: return world->table[(a % TABLE + TABLE) % TABLE];
  case FO_NOT: return !a;
  case FO_AND: return a && b;
  case FO_OR: return a || b;
  case FO_IMPLIES: return !a || b;
  case FO_EQUAL: return a == b;
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '<': return a < b + (term->text[1] == '=');
  default: assert_true(b > 0);
  }
  int remainder = b > 0 ? (a % b + b) % b : 0;
  return *term->text == 'm' ? remainder : (a - remainder) / MAX(b, 1);
}

static FoTerm *formula_that_is(World *world, bool truth) {
  FoTerm *formula = random_formula(world, CONSTANTS, DEEPEST);
  return evaluate(world, formula) == truth ? formula : fo_not(world->logic, formula);
}

static World world_new(Arena *arena, GRand *random) {
  World world = {.logic = fo_logic_new(arena), .random = random};
  world.function = fo_symbol_new(world.logic, "f", (FoSorts){0}, world.logic->integer);
  for (int i = 0; i < CONSTANTS + DEEPEST; i++)
    world.variables[i] = fo_variable(world.logic, "x", world.logic->integer);
  return world;
}

static ProveSolvers *begin(Arena *arena) {
  Strings drivers = {0};
  vec_push(arena, &drivers, "instances");
  ProveSolvers *solvers = prove_solvers_open(arena, drivers, NULL, &(Diagnostics){0});
  assert_null(prove_begin(solvers, "file", "goal"));
  return solvers;
}

// Facts that leave little open, so that many true goals follow.
static const ProveFacts *describe(World *world) {
  FoLogic *logic = world->logic;
  const ProveFacts *facts = NULL;
  for (int i = -TABLE - CONSTANTS; i <= TABLE; i++) {
    FoTerm *term = i < -TABLE ? world->variables[-TABLE - 1 - i] : apply(world, number(world, i));
    facts = prove_assume(logic, facts,
                         fo_binary(logic, FO_EQUAL, term, number(world, evaluate(world, term))));
  }
  return facts;
}

static void proves_nothing_false(void **state) {
  (void)state;
  Arena *arena = arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  World world = world_new(arena, random);
  ProveSolvers *solvers = begin(arena);
  int proved = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    for (int i = 0; i < TABLE; i++) world.table[i] = between(&world, -2, 2);
    for (int i = 0; i < CONSTANTS; i++) world.values[i] = between(&world, -2, 2);
    ProveGoal goal = {.facts = describe(&world),
                      .formula = formula_that_is(&world, trial % 3 == 0)};
    for (int i = 0; i < FACTS; i++)
      goal.facts = prove_assume(world.logic, goal.facts, formula_that_is(&world, true));
    if (!prove_briefly(world.logic, solvers, (ProveAxioms){0}, &goal)) continue;
    assert_int_equal(trial % 3, 0);
    proved++;
  }
  assert_true(proved > TRIALS / 6);
  prove_end(solvers);
  arena_free(arena);
}

// From "f(x + 2k) = k for all k" to "f(x + 2y + 4) = y + 2", and to nothing of f(x + 1).
static void matches_modulo_arithmetic(void **state) {
  (void)state;
  Arena *arena = arena_new();
  World world = world_new(arena, NULL);
  FoLogic *logic = world.logic;
  FoTerm *x = world.variables[0], *y = world.variables[1], *k = world.variables[2];
  FoTerm *fact = fo_binary(logic, FO_EQUAL,
                           apply(&world, integer_add(logic, x, integer_times(logic, k, 2))), k);
  FoTerm *place = integer_add(logic, integer_plus(logic, integer_times(logic, y, 2), 4), x);
  ProveGoal goal = {
      .facts = prove_assume(logic, NULL, fo_bind(logic, FO_FORALL, fo_terms(logic, k), fact)),
      .formula = fo_binary(logic, FO_EQUAL, apply(&world, place), integer_plus(logic, y, 2))};
  ProveSolvers *solvers = begin(arena);
  assert_true(prove_briefly(logic, solvers, (ProveAxioms){0}, &goal));
  goal.formula =
      fo_binary(logic, FO_EQUAL, apply(&world, integer_plus(logic, x, 1)), number(&world, 0));
  assert_false(prove_briefly(logic, solvers, (ProveAxioms){0}, &goal));
  prove_end(solvers);
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(proves_nothing_false),
                                     cmocka_unit_test(matches_modulo_arithmetic)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
