#include "certify/linear.h"

#include "certify/linear_split.h"
#include "logic/term_map.h"

#include <assert.h>

enum { STEP_LIMIT = 40000000, DEPTH_LIMIT = 100 };

LinearFact linear_fact_of(Term fact) {
  if (term_kind(fact) == TERM_TRUTH)
    return (LinearFact){TERM_NONNEGATIVE, term_int(fact == TERM_TRUE ? 0 : -1)};
  assert(term_kind(fact) != TERM_SUM && term_kind(fact) < TERM_CALLBACK);
  return (LinearFact){term_kind(fact), term_operand(fact)};
}

LinearFact linear_fact_not(LinearFact fact) {
  if (fact.kind == TERM_NONNEGATIVE) fact.sum = term_subtract(term_int(-1), fact.sum);
  else fact.kind = fact.kind == TERM_EQUATION ? TERM_DISEQUATION : TERM_EQUATION;
  return fact;
}

bool refutation_uses(const Refutation *refutation, int position) {
  vec_each (multiplier, &refutation->multipliers)
    if (multiplier->position == position) return true;
  if (refutation->kind == REFUTATION_FARKAS) return false;
  return (refutation->kind == REFUTATION_DIFFER && refutation->position == position) ||
         refutation_uses(refutation->above, position + 1) ||
         refutation_uses(refutation->below, position + 1);
}

// Moves the fact at `own + i` to `own + positions[i]`. The first `own` are the refutation's cases.
static void renumber(Refutation *refutation, const int *positions, int own) {
  vec_each (multiplier, &refutation->multipliers)
    if (multiplier->position >= own)
      multiplier->position = own + positions[multiplier->position - own];
  if (refutation->kind == REFUTATION_FARKAS) return;
  if (refutation->kind == REFUTATION_DIFFER && refutation->position >= own)
    refutation->position = own + positions[refutation->position - own];
  renumber(refutation->above, positions, own + 1);
  renumber(refutation->below, positions, own + 1);
}

typedef struct {
  Arena *arena; // of the result
  Arena *scratch;
  Budget budget;
} Search;

static LinearMatrix matrix_new(Arena *arena, const LinearFacts *facts) {
  LinearMatrix matrix = {*facts, .rows = arena_array(arena, Num *, facts->count)};
  vec_each (fact, facts) terms_add_variables(arena, &matrix.variables, fact->sum);
  for (int i = 0; i < facts->count; i++) {
    matrix.rows[i] = arena_array(arena, Num, matrix.variables.count);
    for (int j = 0; j < matrix.variables.count; j++)
      matrix.rows[i][j] = term_coefficient(facts->items[i].sum, matrix.variables.items[j]);
  }
  return matrix;
}

static void add_dense_row(Arena *arena, Simplex *simplex, const Num *row, int width,
                          Interval range) {
  VEC(Monomial) form = {0};
  for (int i = 0; i < width; i++)
    if (num_sign(row[i])) vec_push(arena, &form, (Monomial){row[i], (Term)i});
  simplex_add_row(simplex, (Form){form.items, form.count}, range);
}

static Refutation *read_multipliers(Search *search, const Simplex *simplex, int count) {
  Num scale = num(1), common = num(0);
  for (int i = 0; i < count; i++) {
    Num denominator = simplex_value(simplex, i).denominator;
    scale = num_multiply(scale, num_quotient(denominator, num_gcd(scale, denominator)));
  }
  Refutation *farkas = arena_one(search->arena, Refutation);
  for (int i = 0; i < count; i++) {
    Fraction value = simplex_value(simplex, i);
    Num factor = num_multiply(value.numerator, num_quotient(scale, value.denominator));
    if (num_sign(factor)) vec_push(search->arena, &farkas->multipliers, (Multiplier){factor, i});
    common = num_gcd(factor, common);
  }
  vec_each (multiplier, &farkas->multipliers)
    multiplier->factor = num_quotient(multiplier->factor, common);
  return farkas;
}

// The unknowns are the multipliers: they cancel each variable, and make the constants sum to -1.
static Refutation *find_farkas(Search *search, const LinearMatrix *matrix) {
  int count = matrix->facts.count, width = matrix->variables.count;
  Interval *bounds = arena_array(search->scratch, Interval, count);
  for (int i = 0; i < count; i++) {
    bounds[i].has_low = matrix->facts.items[i].kind != TERM_EQUATION;
    bounds[i].has_high = matrix->facts.items[i].kind == TERM_DISEQUATION;
  }
  Simplex *simplex = simplex_new(search->scratch, bounds, count, width + 1, &search->budget);
  Num *column = arena_array(search->scratch, Num, count);
  for (int j = 0; j <= width; j++) {
    for (int i = 0; i < count; i++)
      column[i] = j < width ? matrix->rows[i][j] : term_constant(matrix->facts.items[i].sum);
    add_dense_row(search->scratch, simplex, column, count, interval_point(num(j < width ? 0 : -1)));
  }
  return simplex_check(simplex) == ANSWER_FEASIBLE ? read_multipliers(search, simplex, count)
                                                   : NULL;
}

static const Fraction *find_point(Search *search, const LinearMatrix *matrix) {
  int count = matrix->facts.count, width = matrix->variables.count;
  Simplex *simplex = simplex_new(search->scratch, arena_array(search->scratch, Interval, width),
                                 width, count, &search->budget);
  for (int i = 0; i < count; i++) {
    LinearFact fact = matrix->facts.items[i];
    Num bound = num_negate(term_constant(fact.sum));
    if (fact.kind == TERM_DISEQUATION) continue;
    add_dense_row(search->scratch, simplex, matrix->rows[i], width,
                  fact.kind == TERM_EQUATION ? interval_point(bound) : interval_from(bound));
  }
  if (simplex_check(simplex) != ANSWER_FEASIBLE) return NULL;
  Fraction *point = arena_array(search->scratch, Fraction, width);
  for (int j = 0; j < width; j++) point[j] = simplex_value(simplex, j);
  return point;
}

static LinearFacts facts_with(Arena *arena, LinearFact first, const LinearFacts *rest) {
  LinearFacts facts = {0};
  vec_push(arena, &facts, first);
  vec_each (fact, rest) vec_push(arena, &facts, *fact);
  return facts;
}

static Refutation *refute_group(Search *search, const LinearFacts *facts, int depth);

// A case that is refuted without its own fact makes the split needless.
static Refutation *refute_cases(Search *search, const LinearFacts *facts, Refutation split,
                                int depth) {
  bool differs = split.kind == REFUTATION_DIFFER;
  Term sum = differs ? facts->items[split.position].sum : split.sum;
  Term cases[] = {term_subtract(term_int(-1), sum), term_plus(sum, differs ? -1 : 0)};
  Refutation **proofs[] = {&split.below, &split.above};
  for (int side = 0; side < 2; side++) {
    LinearFacts more =
        facts_with(search->scratch, (LinearFact){TERM_NONNEGATIVE, cases[side]}, facts);
    Refutation *proof = *proofs[side] = refute_group(search, &more, depth + 1);
    if (!proof) return NULL;
    if (refutation_uses(proof, 0)) continue;
    int *positions = arena_array(search->scratch, int, more.count);
    for (int i = 0; i < more.count; i++) positions[i] = i - 1;
    renumber(proof, positions, 0);
    return proof;
  }
  return arena_copy(search->arena, &split, sizeof split);
}

static Refutation *refute_group(Search *search, const LinearFacts *facts, int depth) {
  LinearMatrix matrix = matrix_new(search->scratch, facts);
  int64_t cells = (facts->count + 1) * (int64_t)(matrix.variables.count + 1);
  if (depth > DEPTH_LIMIT || !budget_spend(&search->budget, 16 * cells)) return NULL;
  Refutation *farkas = find_farkas(search, &matrix);
  if (farkas) return farkas;
  const Fraction *point = find_point(search, &matrix);
  Refutation split;
  if (!point || !linear_choose_split(search->scratch, &matrix, point, &split)) return NULL;
  return refute_cases(search, facts, split, depth);
}

static int find_leader(int *leaders, int fact) {
  while (leaders[fact] != fact) fact = leaders[fact] = leaders[leaders[fact]];
  return fact;
}

// Joins facts that share a variable. The first of a group is its leader.
static int *group_facts(Arena *arena, const LinearFacts *facts) {
  int *leaders = arena_array(arena, int, facts->count);
  TermMap users = {0}; // 1 + the position of a fact that has the variable
  for (int i = 0; i < facts->count; i++) {
    leaders[i] = i;
    const TermNode *sum = term_node(facts->items[i].sum);
    for (int j = 0; j < sum->count; j++) {
      Term user = term_map_get(&users, sum->monomials[j].variable);
      term_map_set(arena, &users, sum->monomials[j].variable, (Term)i + 1);
      if (!user) continue;
      int a = find_leader(leaders, i), b = find_leader(leaders, (int)user - 1);
      leaders[a > b ? a : b] = a > b ? b : a;
    }
  }
  return leaders;
}

Refutation *linear_refute(Arena *arena, const LinearFacts *facts) {
  Search search = {arena, arena_new(), {0}};
  int *leaders = group_facts(search.scratch, facts);
  Refutation *refutation = NULL;
  for (int leader = 0; leader < facts->count && !refutation; leader++) {
    if (leaders[leader] != leader) continue;
    LinearFacts group = {0};
    Ints positions = {0};
    for (int i = leader; i < facts->count; i++) {
      if (find_leader(leaders, i) != leader) continue;
      vec_push(search.scratch, &group, facts->items[i]);
      vec_push(search.scratch, &positions, i);
    }
    search.budget = (Budget){STEP_LIMIT};
    refutation = refute_group(&search, &group, 0);
    if (refutation) renumber(refutation, positions.items, 0);
  }
  arena_free(search.scratch);
  return refutation;
}

Refutation *linear_imply(Arena *arena, const LinearFacts *facts, LinearFact goal) {
  Arena *scratch = arena_new();
  LinearFacts denied = facts_with(scratch, linear_fact_not(goal), facts);
  Refutation *refutation = linear_refute(arena, &denied);
  arena_free(scratch);
  return refutation;
}
