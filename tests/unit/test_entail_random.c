// Compares the prover with enumeration of small heaps, on random formulas and definitions. The
// oracle shares no code with it: problems reach the prover as SMT-LIB text.
#include "front/smt/script.h"
#include "kernel/decide.h"
#include "support/entailments.h"
#include "support/testing.h"

enum { STEPS = 20000 };

// Bit m is set if the places of mask m can be what is left over.
typedef struct {
  uint64_t words[(1 << 8) / 64];
} Leftovers;

static int value_of(const int *values, int term) { return term == NIL ? 0 : values[term]; }

static bool bind_term(int *values, int term, int value) {
  if (term != NIL && values[term] < 0) values[term] = value;
  return value_of(values, term) == value;
}

static void consume(const Problem *problem, const Shape *shape, const int *values, int index,
                    unsigned mask, Leftovers *leftovers);

static void consume_call(const Problem *problem, const Piece *call, const int *values,
                         unsigned mask, Leftovers *leftovers) {
  int inner[MOST_VARIABLES] = {
      value_of(values, call->arguments[0]), value_of(values, call->arguments[1]), -1, -1, -1, -1};
  for (int i = 0; i < problem->rule_counts[call->predicate]; i++)
    consume(problem, &problem->rules[call->predicate][i], inner, 0, mask, leftovers);
}

static void consume(const Problem *problem, const Shape *shape, const int *values, int index,
                    unsigned mask, Leftovers *leftovers) {
  for (const Comparison *each = shape->comparisons;
       index == 0 && each < shape->comparisons + shape->comparison_count; each++)
    if ((value_of(values, each->a) == value_of(values, each->b)) != each->are_equal) return;
  if (index == shape->piece_count) {
    leftovers->words[mask / 64] |= (uint64_t)1 << mask % 64;
    return;
  }
  const Piece *piece = &shape->pieces[index];
  if (piece->predicate != RECORD) {
    Leftovers after = {{0}};
    consume_call(problem, piece, values, mask, &after);
    for (unsigned rest = 0; rest <= mask; rest++)
      if (after.words[rest / 64] >> rest % 64 & 1)
        consume(problem, shape, values, index + 1, rest, leftovers);
    return;
  }
  for (int place = 0; place < problem->places; place++) {
    int bound[MOST_VARIABLES];
    memcpy(bound, values, sizeof bound);
    bool fits = mask >> place & 1 && bind_term(bound, piece->arguments[0], place + 1);
    for (int i = 0; i < problem->fields && fits; i++)
      fits = bind_term(bound, piece->arguments[i + 1], problem->contents[place][i]);
    if (fits) consume(problem, shape, bound, index + 1, mask & ~(1U << place), leftovers);
  }
}

static bool holds(const Problem *problem, const Shape *shape, const int *stack, unsigned mask,
                  bool is_open) {
  Leftovers leftovers = {{0}};
  consume(problem, shape, stack, 0, mask, &leftovers);
  return is_open ? memcmp(&leftovers, &(Leftovers){{0}}, sizeof leftovers) != 0
                 : leftovers.words[0] & 1;
}

static bool is_countermodel(const Problem *problem, const int *stack, unsigned mask) {
  return holds(problem, &problem->left, stack, mask, false) &&
         !holds(problem, &problem->right, stack, mask, problem->is_open);
}

static bool some_heap_refutes(Problem *problem, const int *stack, int place, unsigned mask) {
  if (place == problem->places) return is_countermodel(problem, stack, mask);
  int values = problem->places + 1;
  for (int code = 0; code < (problem->fields == 2 ? values * values : values); code++) {
    problem->contents[place][0] = code % values;
    problem->contents[place][1] = code / values;
    if (some_heap_refutes(problem, stack, place + 1, mask | 1U << place)) return true;
  }
  return some_heap_refutes(problem, stack, place + 1, mask);
}

// Up to renaming: each variable is nil, an address in use, or the next one.
static bool some_stack_refutes(Problem *problem, int *stack, int variable, int used) {
  if (variable == problem->left.free_count) return some_heap_refutes(problem, stack, 0, 0);
  for (stack[variable] = 0; stack[variable] <= MIN(used + 1, problem->places); stack[variable]++)
    if (some_stack_refutes(problem, stack, variable + 1, MAX(used, stack[variable]))) return true;
  return false;
}

static int model_value(const Heap *model, Term constant) {
  for (int i = 0; i < model->chunks.count; i++)
    if (model->chunks.items[i].address == constant) return i + 1;
  return constant == TERM_ZERO ? 0 : MOST_PLACES + (int)num_int64(term_constant(constant));
}

static bool confirms(Problem *problem, const Heap *model, int *stack) {
  problem->places = model->chunks.count;
  for (int i = 0; i < problem->left.free_count; i++)
    stack[i] = model_value(model, model->slots.items[i].term);
  for (int i = 0; i < problem->places; i++)
    for (int j = 0; j < problem->fields; j++)
      problem->contents[i][j] =
          model_value(model, model->chunks.items[i].cells.items[j].value.term);
  return is_countermodel(problem, stack, (1U << problem->places) - 1);
}

static DecisionKind compare(Problem *problem) {
  Arena *arena = arena_new();
  g_autoptr(GString) text = problem_text(problem);
  SmtQueries queries = {0};
  assert_null(smt_read(arena, "random", text->str, text->len, &queries).message);
  assert_int_equal(queries.items[0].cases.count, 1);
  const SmtCase *only = queries.items[0].cases.items;
  Decision decision =
      decide_entailment(arena, &only->heap, only->excluded.items, 1, &(Budget){STEPS});
  int stack[MOST_VARIABLES] = {-1, -1, -1, -1, -1, -1, -1, -1};
  problem->places = problem->fields == 1 ? 4 : 3;
  if (decision.kind == DECISION_VALID && some_stack_refutes(problem, stack, 0, 0))
    fail_msg("unsat, but it has a model:\n%s", text->str);
  if (decision.kind == DECISION_INVALID && decision.countermodel.chunks.count <= 8 &&
      !confirms(problem, &decision.countermodel, stack))
    fail_msg("sat, but the model is wrong:\n%s", text->str);
  if (decision.kind == DECISION_UNKNOWN && ((!problem->rule_counts[1] && !problem->is_open) ||
                                            strstr(decision.reason, "kernel rejected")))
    fail_msg("%s:\n%s", decision.reason, text->str);
  arena_free(arena);
  return decision.kind;
}

static void lists_and_trees_are_decided(void **state) {
  (void)state;
  Problem problem = {.random = problem_random_new()};
  int counts[3] = {0};
  for (int i = 0; i < 600; i++) {
    problem_draw_segments(&problem, 1 + (i % 4 == 0));
    counts[compare(&problem)]++;
  }
  assert_true(counts[DECISION_VALID] > 100 && counts[DECISION_INVALID] > 100);
  g_rand_free(problem.random);
}

static void random_predicates_agree_with_enumeration(void **state) {
  (void)state;
  Problem problem = {.random = problem_random_new()};
  int counts[3] = {0};
  for (int i = 0; i < 600; i++) {
    problem_draw_predicates(&problem, 1 + (i % 4 == 0));
    counts[compare(&problem)]++;
  }
  assert_true(counts[DECISION_VALID] > 100 && counts[DECISION_INVALID] > 100);
  assert_true(counts[DECISION_UNKNOWN] < 20);
  g_rand_free(problem.random);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(lists_and_trees_are_decided),
                                     cmocka_unit_test(random_predicates_agree_with_enumeration)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
