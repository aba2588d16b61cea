#include "support/entailments.h"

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

GString *problem_text(const Problem *problem) {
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

GRand *problem_random_new(void) {
  const char *seed = g_getenv("SUREFOOT_SEED");
  return g_rand_new_with_seed(seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 1);
}

void problem_draw_segments(Problem *problem, int fields) {
  problem->fields = fields;
  define_segment(problem);
  random_entailment(problem, fields == 1 ? 4 : 3, 1, false);
}

void problem_draw_predicates(Problem *problem, int fields) {
  problem->fields = fields;
  for (int i = 0; i < PREDICATES; i++) {
    problem->rule_counts[i] = 2 + (below(problem, 4) == 0);
    for (int j = 0; j < problem->rule_counts[i]; j++)
      problem->rules[i][j] = random_rule(problem, j == 0);
  }
  random_entailment(problem, 3, PREDICATES, true);
}
