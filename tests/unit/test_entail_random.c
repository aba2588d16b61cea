// Compares the prover with enumeration of small heaps, on random formulas and definitions. The
// oracle shares no code with it: problems reach the prover as SMT-LIB text.
#include "front/smt/script.h"
#include "kernel/decide.h"
#include "support/testing.h"

#include <glib.h>

enum { RECORD = -1, NIL = -1, PREDICATES = 2, MOST_VARIABLES = 8, MOST_PLACES = 16, STEPS = 20000 };

// A record has an address and two fields, of which the second counts only in wide problems.
typedef struct {
  int predicate, arguments[3];
} Piece;

typedef struct {
  int a, b;
  bool are_equal;
} Comparison;

// Variables from `free_count` on are existential, and records give them their values.
typedef struct {
  int free_count, variable_count, piece_count, comparison_count;
  Piece pieces[10];
  Comparison comparisons[3];
} Shape;

typedef struct {
  GRand *random;
  int fields, rule_counts[PREDICATES];
  Shape rules[PREDICATES][3], left, right;
  bool is_open;
  int places; // of the heap under test; place i has address i + 1
  int contents[MOST_PLACES][2];
} Problem;

static int below(Problem *problem, int bound) {
  return g_rand_int_range(problem->random, 0, bound);
}
static int any_term(Problem *problem, int count) {
  return below(problem, 6) ? below(problem, count) : NIL;
}

static void add_comparisons(Problem *problem, Shape *shape, int count, int equal_odds) {
  while (count-- > 0)
    shape->comparisons[shape->comparison_count++] =
        (Comparison){below(problem, shape->free_count), any_term(problem, shape->free_count),
                     below(problem, equal_odds) == 0};
}

static void add_record(Problem *problem, Shape *shape, int address, bool may_bind) {
  Piece record = {RECORD, {address, NIL, NIL}};
  for (int i = 1; i <= problem->fields; i++)
    record.arguments[i] = may_bind && below(problem, 3) ? shape->variable_count++
                                                        : any_term(problem, shape->variable_count);
  shape->pieces[shape->piece_count++] = record;
}

static void add_call(Problem *problem, Shape *shape, int predicates) {
  shape->pieces[shape->piece_count++] =
      (Piece){below(problem, predicates),
              {any_term(problem, shape->variable_count), any_term(problem, shape->variable_count)}};
}

static Shape random_rule(Problem *problem, bool is_base) {
  Shape rule = {2, 2, .piece_count = 0};
  if (is_base && below(problem, 3)) {
    rule.comparisons[rule.comparison_count++] = (Comparison){0, below(problem, 4) ? 1 : NIL, true};
    return rule;
  }
  add_comparisons(problem, &rule, below(problem, 3) == 0, 4);
  add_record(problem, &rule, below(problem, 5) ? 0 : rule.variable_count++, true);
  for (int i = is_base ? 0 : 1 + below(problem, problem->fields); i > 0; i--) {
    add_call(problem, &rule, PREDICATES);
    int *arguments = rule.pieces[rule.piece_count - 1].arguments;
    if (below(problem, 4)) arguments[0] = MAX(rule.variable_count - i, 0), arguments[1] = 1;
  }
  return rule;
}

// An acyclic list segment, or with two fields a binary tree whose leaves are the second argument.
static void define_segment(Problem *problem) {
  problem->rule_counts[0] = 2;
  problem->rules[0][0] = (Shape){2, 2, 0, 1, .comparisons = {{0, 1, true}}};
  problem->rules[0][1] =
      (Shape){2,
              2 + problem->fields,
              1 + problem->fields,
              1,
              {{RECORD, {0, 2, problem->fields == 2 ? 3 : NIL}}, {0, {2, 1}}, {0, {3, 1}}},
              {{0, 1, false}}};
}

// The right is often made from the left, since unrelated formulas seldom entail each other.
static void random_entailment(Problem *problem, int variables, int predicates, bool may_bind) {
  Shape *left = &problem->left, *right = &problem->right;
  *left = *right = (Shape){variables, variables, .piece_count = 0};
  for (int i = 1 + below(problem, variables); i > 0; i--) {
    if (below(problem, 3)) add_call(problem, left, predicates);
    else add_record(problem, left, below(problem, variables), false);
    Piece *last = &left->pieces[left->piece_count - 1];
    if (left->piece_count > 1 && last[-1].arguments[1] != NIL && below(problem, 2))
      last->arguments[0] = last[-1].arguments[1];
  }
  add_comparisons(problem, left, below(problem, 4), 6);
  for (int i = 0; i < left->piece_count; i++) {
    Piece piece = left->pieces[i];
    int choice = below(problem, 8);
    if (choice < 3) piece.predicate = below(problem, predicates);
    if (choice < 2 && i + 1 < left->piece_count)
      piece.arguments[1] = left->pieces[++i].arguments[1];
    if (choice == 7 && may_bind) add_record(problem, right, right->variable_count++, false);
    else if (choice == 7) add_call(problem, right, predicates);
    if (choice != 6) right->pieces[right->piece_count++] = piece;
  }
  add_comparisons(problem, right, below(problem, 5) == 0, 3);
  problem->is_open = below(problem, 5) == 0;
}

static void print_term(GString *text, int term) {
  if (term == NIL) g_string_append(text, " (as nil L)");
  else g_string_append_printf(text, " v%d", term);
}

static void print_shape(const Problem *problem, GString *text, const Shape *shape, bool is_open) {
  g_string_append(text, " (exists ((unused L)");
  for (int i = shape->free_count; i < shape->variable_count; i++)
    g_string_append_printf(text, " (v%d L)", i);
  g_string_append(text, ") (and");
  for (const Comparison *each = shape->comparisons;
       each < shape->comparisons + shape->comparison_count; each++) {
    g_string_append(text, each->are_equal ? " (=" : " (distinct");
    print_term(text, each->a);
    print_term(text, each->b);
    g_string_append(text, ")");
  }
  g_string_append(text, is_open ? " (sep true emp" : " (sep emp");
  for (const Piece *piece = shape->pieces; piece < shape->pieces + shape->piece_count; piece++) {
    bool is_record = piece->predicate == RECORD;
    if (is_record) g_string_append(text, " (pto");
    else g_string_append_printf(text, " (p%d", piece->predicate);
    print_term(text, piece->arguments[0]);
    if (is_record) g_string_append(text, " (c");
    for (int i = 1; i <= (is_record ? problem->fields : 1); i++)
      print_term(text, piece->arguments[i]);
    g_string_append(text, is_record ? "))" : ")");
  }
  g_string_append(text, ")))");
}

static GString *problem_text(const Problem *problem) {
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  "(declare-sort L 0) (declare-datatype R ((c (f L)%s))) (declare-heap (L R))\n"
                  "(define-funs-rec ((p0 ((v0 L) (v1 L)) Bool) (p1 ((v0 L) (v1 L)) Bool)) (",
                  problem->fields == 2 ? " (g L)" : "");
  for (int i = 0; i < PREDICATES; i++) {
    g_string_append(text, "\n(or false");
    for (int j = 0; j < problem->rule_counts[i]; j++)
      print_shape(problem, text, &problem->rules[i][j], false);
    g_string_append(text, ")");
  }
  g_string_append(text, "))\n");
  for (int i = 0; i < problem->left.free_count; i++)
    g_string_append_printf(text, "(declare-const v%d L)", i);
  g_string_append(text, "\n(assert");
  print_shape(problem, text, &problem->left, false);
  g_string_append(text, ")\n(assert (not");
  print_shape(problem, text, &problem->right, problem->is_open);
  return g_string_append(text, "))\n(check-sat)\n");
}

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

// SUREFOOT_SEED picks other problems.
static GRand *random_new(void) {
  const char *seed = g_getenv("SUREFOOT_SEED");
  return g_rand_new_with_seed(seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 1);
}

static void lists_and_trees_are_decided(void **state) {
  (void)state;
  Problem problem = {.random = random_new()};
  int counts[3] = {0};
  for (int i = 0; i < 600; i++) {
    problem.fields = 1 + (i % 4 == 0);
    define_segment(&problem);
    random_entailment(&problem, problem.fields == 1 ? 4 : 3, 1, false);
    counts[compare(&problem)]++;
  }
  assert_true(counts[DECISION_VALID] > 100 && counts[DECISION_INVALID] > 100);
  g_rand_free(problem.random);
}

static void random_predicates_agree_with_enumeration(void **state) {
  (void)state;
  Problem problem = {.random = random_new()};
  int counts[3] = {0};
  for (int i = 0; i < 600; i++) {
    problem.fields = 1 + (i % 4 == 0);
    for (int j = 0; j < PREDICATES; j++) {
      problem.rule_counts[j] = 2 + (below(&problem, 4) == 0);
      for (int k = 0; k < problem.rule_counts[j]; k++)
        problem.rules[j][k] = random_rule(&problem, k == 0);
    }
    random_entailment(&problem, 3, PREDICATES, true);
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
