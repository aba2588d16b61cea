// A join by templates: each candidate sum is bounded from above in both sides by linear
// programming, and keeps the larger bound. Bounds are found by meaning, not read off the facts, so
// one that was pruned as redundant comes back when a later widening needs it.
#include "arith/affine.h"
#include "arith/hull.h"
#include "arith/project.h"
#include "arith/slice.h"
#include "arith/solve.h"

#include <glib.h>

enum {
  THRESHOLD_ROUND = 2,       // from here on, bounds that grow go to a threshold
  SETTLING_ROUND = 4,        // so do new bounds on pairs
  LATE_THRESHOLD_ROUND = 10, // so does any bound that the known side does not state
  DROPPING_ROUND = 16,       // the only threshold is 0
  FINAL_ROUND = 32,          // facts are only dropped
};

enum { KNOWN, ADDED, SIDES };
enum {
  STEPS = 4000000,
  SMALL_BITS = 24,
  LARGEST_COINCIDENCE = 64,
  TILT_LIMIT = 4,
  LAWFUL_BITS = 12
};

typedef struct {
  Terms facts;
  Budget budget;
  Problem problem;
  Relaxation relaxation;
  int fixed;      // the number of its equations
  TermMap groups; // the number, from 1, of each variable's connected group of facts
} Side;

// A variable that is neither constant nor another one plus a constant.
typedef struct {
  Term variable;
  Interval sides[SIDES], joined;
} Axis;

typedef struct {
  Arena *arena;
  Side sides[SIDES];
  VEC(Axis) axes;
  Terms hints, templates, result;
  TermMap tried; // the templates so far
  Term
      separator; // a sum that is 0 in the known side and `separation` in the added, if there is one
  Num separation;
  int round;
  bool widens;
} Join;

static Terms facts_over(Arena *arena, const Terms *facts, const TermMap *variables) {
  Terms kept = {0};
  for (int i = 0; i < facts->count; i++) {
    const TermNode *node = term_node(facts->items[i]);
    bool over = node->count > 0 && arith_is_numeric(facts->items[i]);
    for (int j = 0; j < node->count && over; j++)
      over = term_map_get(variables, node->monomials[j].variable);
    if (over) terms_add(arena, &kept, facts->items[i]);
  }
  return kept;
}

static void side_open(Arena *arena, Side *side, const Terms *facts, const TermMap *is_variable,
                      const Terms *variables) {
  side->facts = facts_over(arena, facts, is_variable);
  vec_each (fact, &side->facts) side->fixed += term_kind(*fact) == TERM_EQUATION;
  side->budget.steps = STEPS;
  side->problem = problem_new(arena, facts, variables, &side->budget);
  side->relaxation = relaxation_new(&side->problem);
  Slices slices = slice_all(arena, facts);
  for (int group = 0; group < slices.count; group++)
    vec_each (fact, &slices.items[group])
      for (int i = 0; i < term_node(*fact)->count; i++)
        term_map_set(arena, &side->groups, term_node(*fact)->monomials[i].variable,
                     (Term)group + 1);
}

static Term without_constant(Term term) {
  Term sum = term_operand(term);
  return term_add_constant(sum, num_negate(term_constant(sum)));
}

static Term at_most(Term sum, Num bound) { return term_le(sum, term_number(bound)); }

static bool is_small(Num value) { return num_bit_length(value) <= SMALL_BITS; }

// Lowers `best` to the threshold if that is at least `needed`.
static void offer(Interval *best, Num needed, Num threshold) {
  if (num_compare(threshold, needed) >= 0) interval_meet(best, interval_up_to(threshold));
}

// The least threshold for a sum that is at least `needed`, as the high end of an interval.
static Interval threshold(const Join *join, Term sum, Num needed) {
  Interval best = {0};
  const TermNode *node = term_node(sum);
  for (int i = 0; i < node->count; i++)
    if (!num_is(num_abs(node->monomials[i].coefficient), 1)) return best;
  offer(&best, needed, num(0));
  if (join->round >= DROPPING_ROUND) return best;
  offer(&best, needed, num(-1));
  if (node->count > 1) return best;
  offer(&best, needed, num(1));
  Num sign = node->monomials->coefficient;
  for (int i = 0; i < join->hints.count; i++) {
    const TermNode *hint = term_node(join->hints.items[i]);
    if (hint->count > 1 || hint->monomials->variable != node->monomials->variable) continue;
    Num limit =
        num_negate(num_multiply(num_multiply(sign, hint->monomials->coefficient), hint->constant));
    offer(&best, needed, limit);
    if (is_small(limit)) offer(&best, needed, num_add(limit, num(1)));
  }
  return best;
}

// The bound that a sum keeps, given its maximum in each side.
static Interval joined_bound(const Join *join, Term sum, const Num maxima[SIDES]) {
  if (num_compare(maxima[ADDED], maxima[KNOWN]) <= 0) return interval_up_to(maxima[KNOWN]);
  return join->widens ? threshold(join, sum, maxima[ADDED]) : interval_up_to(maxima[ADDED]);
}

static bool maximize(const Join *join, Term sum, Num maxima[SIDES]) {
  return relaxation_maximum(&join->sides[KNOWN].relaxation, sum, &maxima[KNOWN]) &&
         relaxation_maximum(&join->sides[ADDED].relaxation, sum, &maxima[ADDED]);
}

static void add_fact(Join *join, Term fact) {
  if (!arith_entails(&join->result, fact)) vec_push(join->arena, &join->result, fact);
}

static bool first_try(Join *join, Term sum) {
  if (term_map_get(&join->tried, sum)) return false;
  term_map_set(join->arena, &join->tried, sum, TERM_TRUE);
  return true;
}

// When the sides lie in parallel planes, a bound may slide from one to the other: the point 0, 0
// and the ray from 1, 4 upwards give y >= 4 x.
static void add_sliding_bound(Join *join, Term sum, const Num maxima[SIDES]) {
  Num rise = num_subtract(maxima[ADDED], maxima[KNOWN]);
  if (!join->separator || join->widens || !num_sign(rise) || !is_small(maxima[KNOWN]) ||
      num_compare(num_abs(rise), num(LARGEST_COINCIDENCE)) > 0)
    return;
  add_fact(join,
           term_le(term_scale(join->separation, term_add_constant(sum, num_negate(maxima[KNOWN]))),
                   term_scale(rise, join->separator)));
}

static void add_template(Join *join, Term sum) {
  Num maxima[SIDES];
  if (!first_try(join, sum) || !maximize(join, sum, maxima)) return;
  Interval bound = joined_bound(join, sum, maxima);
  if (bound.has_high) add_fact(join, at_most(sum, bound.high));
  add_sliding_bound(join, sum, maxima);
}

// A bound so large that it stems from the range of a type is left out.
static void add_tight_template(Join *join, Term sum) {
  Num maxima[SIDES];
  int widest = 0;
  for (int i = 0; i < term_node(sum)->count; i++)
    widest = MAX(widest, num_bit_length(term_node(sum)->monomials[i].coefficient));
  if (maximize(join, sum, maxima) && num_bit_length(maxima[ADDED]) <= widest + 2)
    add_template(join, sum);
}

static Interval oriented(Interval range, int sign) {
  return sign > 0 ? range : interval_negate(range);
}

// Whether a variable's range grows for some reason other than a trend: it was constant so far, or
// an outer loop now enters this one with a wider range. Such an entry fixes variables that vary
// within.
static bool is_afresh(const Join *join, const Axis *axis) {
  return interval_is_point(&axis->sides[KNOWN]) ||
         (join->round < LATE_THRESHOLD_ROUND &&
          join->sides[ADDED].fixed > join->sides[KNOWN].fixed &&
          interval_includes(&axis->sides[ADDED], &axis->sides[KNOWN]));
}

static void add_axis(Join *join, Term variable) {
  Axis axis = {.variable = variable};
  for (int side = 0; side < SIDES; side++)
    axis.sides[side] = relaxation_bounds(&join->sides[side].relaxation, variable);
  for (int sign = -1; sign <= 1; sign += 2) {
    Interval known = oriented(axis.sides[KNOWN], sign), added = oriented(axis.sides[ADDED], sign);
    if (!known.has_high || !added.has_high) continue;
    Term sum = term_scale(num(sign), variable);
    Interval bound = joined_bound(join, sum, (Num[]){known.high, added.high});
    if (is_afresh(join, &axis) && num_compare(added.high, known.high) > 0)
      bound = interval_up_to(added.high);
    else if (bound.has_high && join->round >= LATE_THRESHOLD_ROUND && !interval_is_point(&known) &&
             !terms_contain(&join->sides[KNOWN].facts, at_most(sum, bound.high)))
      bound = threshold(join, sum, bound.high);
    if (bound.has_high) vec_push(join->arena, &join->result, at_most(sum, bound.high));
    interval_meet(&axis.joined, oriented(bound, sign));
  }
  vec_push(join->arena, &join->axes, axis);
}

static bool related(const Side *side, Term a, Term b) {
  Term group = term_map_get(&side->groups, a);
  return group && group == term_map_get(&side->groups, b);
}

static Interval pair_range(Interval a, int a_sign, const Interval *b, int b_sign) {
  a = oriented(a, a_sign);
  interval_add_scaled(&a, num(b_sign), b);
  return a;
}

// Bounds that merely reflect the ranges of types are left out, as are those that the bounds of the
// two variables imply.
static void add_pair(Join *join, const Axis *a, int a_sign, const Axis *b, int b_sign) {
  Num maxima[SIDES];
  bool is_related[SIDES];
  for (int side = 0; side < SIDES; side++) {
    is_related[side] = related(&join->sides[side], a->variable, b->variable);
    Interval range = pair_range(a->sides[side], a_sign, &b->sides[side], b_sign);
    maxima[side] = range.high;
    if (!is_related[side] && (!range.has_high || !is_small(range.high))) return;
  }
  if (!is_related[KNOWN] && !is_related[ADDED] &&
      num_compare(num_abs(maxima[KNOWN]), num(LARGEST_COINCIDENCE)) > 0)
    return;
  Term sum = term_make(TERM_SUM, num(0),
                       (Monomial[]){{num(a_sign), a->variable}, {num(b_sign), b->variable}}, 2);
  for (int side = 0; side < SIDES; side++)
    if (is_related[side] && !relaxation_maximum(&join->sides[side].relaxation, sum, &maxima[side]))
      return;
  Interval bound = joined_bound(join, sum, maxima);
  // Two pairs can keep implying each other's bounds as they grow in turn. Those that are facts of
  // the known side stay as they are by add_own_facts.
  if (bound.has_high && join->widens && join->round >= SETTLING_ROUND)
    bound = threshold(join, sum, bound.high);
  Interval implied = pair_range(a->joined, a_sign, &b->joined, b_sign);
  if (bound.has_high && is_small(bound.high) && !interval_includes(&bound, &implied))
    add_fact(join, at_most(sum, bound.high));
}

static void add_pairs(Join *join) {
  vec_each (a, &join->axes)
    for (const Axis *b = join->axes.items; b < a; b++)
      for (int signs = 0; signs < 4; signs++)
        add_pair(join, a, signs & 1 ? 1 : -1, b, (signs == 0 || signs == 3) ? 1 : -1);
}

static bool add_if_common(Join *join, Term fact) {
  if (!arith_entails(&join->sides[ADDED].facts, fact) ||
      !arith_entails(&join->sides[KNOWN].facts, fact))
    return false;
  add_fact(join, fact);
  return true;
}

// A hint is usually a loop's condition, which fails by one step when the loop ends.
static void add_hint(Join *join, Term hint) {
  if (term_kind(hint) == TERM_DISEQUATION) add_if_common(join, hint);
  Term sum = term_operand(hint);
  for (int sign = 1; sign >= (term_kind(hint) == TERM_NONNEGATIVE ? 1 : -1); sign -= 2) {
    Term below = term_scale(num(-sign), sum);
    Num maxima[SIDES];
    if (!maximize(join, below, maxima)) continue;
    Num needed = maxima[num_compare(maxima[ADDED], maxima[KNOWN]) > 0 ? ADDED : KNOWN];
    if (num_compare(needed, num(1)) <= 0)
      add_fact(join, at_most(below, num_sign(needed) > 0 ? needed : num(0)));
  }
}

// A widening takes no new slopes from the added side: there may be a steeper one in every round.
static void add_own_facts(Join *join, int side) {
  vec_each (fact, &join->sides[side].facts) {
    if (term_kind(*fact) == TERM_DISEQUATION) {
      add_if_common(join, *fact);
      continue;
    }
    if (side == ADDED && join->widens) continue;
    Term sum = without_constant(*fact);
    add_template(join, term_scale(num(-1), sum));
    if (term_kind(*fact) == TERM_EQUATION) add_template(join, sum);
  }
}

static bool share_a_group(const Side *side, const TermNode *a, const TermNode *b) {
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      if (related(side, a->monomials[i].variable, b->monomials[j].variable)) return true;
  return false;
}

// A fact of one side stays true there when a multiple of one of its equations is added, which may
// make it true of the other: n > a, b == 1 and n > b, a == 1 give n >= a + b.
static void add_tilted_facts(Join *join, const Side *own, const Side *other, Term equation) {
  const TermNode *plane = term_node(equation);
  vec_each (fact, &own->facts) {
    const TermNode *node = term_node(*fact);
    if (node->kind != TERM_NONNEGATIVE || !is_small(node->constant) ||
        !share_a_group(other, node, plane))
      continue;
    for (int sign = -1; sign <= 1; sign += 2) {
      Term below = term_add_scaled(term_scale(num(-1), term_operand(*fact)), num(sign),
                                   term_operand(equation));
      Num maximum;
      if (relaxation_maximum(&other->relaxation, below, &maximum) && num_is(maximum, 0))
        add_fact(join, at_most(below, maximum));
    }
  }
}

static void tilt_about_lost_equations(Join *join, const Side *own, const Side *other) {
  int tilts = 0;
  vec_each (fact, &own->facts) {
    Num value;
    if (term_kind(*fact) == TERM_EQUATION && tilts < TILT_LIMIT &&
        problem_form(&other->problem, term_operand(*fact), &value).count) {
      add_tilted_facts(join, own, other, *fact);
      tilts++;
    }
  }
}

// Sets the separator from an equation that the join loses, and returns whether there is any such.
static bool find_lost_equation(Join *join) {
  bool found = false;
  vec_each (fact, &join->sides[KNOWN].facts) {
    if (term_kind(*fact) != TERM_EQUATION) continue;
    Num value;
    Term sum = term_operand(*fact);
    bool is_constant = problem_form(&join->sides[ADDED].problem, sum, &value).count == 0;
    found |= !is_constant || num_sign(value);
    if (!is_constant || !num_sign(value) ||
        (join->separator && num_compare(num_abs(value), join->separation) >= 0))
      continue;
    join->separator = term_scale(num(num_sign(value)), sum);
    join->separation = num_abs(value);
  }
  return found;
}

static bool is_alias(Term equation) {
  const TermNode *node = term_node(equation);
  return node->count == 1 || (node->count == 2 && num_is(node->monomials[0].coefficient, 1) &&
                              num_is(num_abs(node->monomials[1].coefficient), 1));
}

// Any few points lie in some plane, but one with several large coefficients is no law of the
// program, and is costly to reason with.
static bool is_coincidence(Term equation) {
  const TermNode *node = term_node(equation);
  int large = 0;
  for (int i = 0; i < node->count; i++)
    large += num_bit_length(node->monomials[i].coefficient) > LAWFUL_BITS;
  return large > 1;
}

static void join_sides(Join *join, const Terms *variables) {
  Term *defined = arena_array(join->arena, Term, variables->count);
  affine_join(&join->sides[KNOWN].problem, &join->sides[ADDED].problem, variables, defined);
  // Equations can be lost only so often, so such a join need not widen as early.
  bool loses_equation = find_lost_equation(join);
  join->widens = join->round >= (loses_equation ? LATE_THRESHOLD_ROUND : THRESHOLD_ROUND);
  for (int i = 0; i < variables->count; i++)
    if (defined[i] && !is_coincidence(defined[i])) vec_push(join->arena, &join->result, defined[i]);
  for (int i = 0; i < variables->count; i++)
    if (!defined[i] || !is_alias(defined[i])) add_axis(join, variables->items[i]);
  add_pairs(join);
  vec_each (hint, &join->hints) add_hint(join, *hint);
  vec_each (sum, &join->templates) add_tight_template(join, *sum);
  add_own_facts(join, KNOWN);
  add_own_facts(join, ADDED);
  if (loses_equation && !join->widens) {
    tilt_about_lost_equations(join, &join->sides[KNOWN], &join->sides[ADDED]);
    tilt_about_lost_equations(join, &join->sides[ADDED], &join->sides[KNOWN]);
  }
  vec_each (axis, &join->axes)
    if (!interval_contains(&axis->sides[KNOWN], num(0)) &&
        !interval_contains(&axis->sides[ADDED], num(0)))
      add_fact(join, term_ne(axis->variable, TERM_ZERO));
  project_prune(&join->result);
}

static void keep_stable_facts(Join *join, const Terms *added) {
  vec_each (fact, &join->sides[KNOWN].facts)
    if (arith_entails(added, *fact)) vec_push(join->arena, &join->result, *fact);
}

Terms hull_join(Arena *arena, const Terms *known, const Terms *added, const Terms *variables,
                const Hints *hints, int round) {
  Join join = {.arena = arena_new(), .templates = hints->sums, .round = round};
  TermMap is_variable = {0};
  for (int i = 0; i < variables->count; i++)
    term_map_set(join.arena, &is_variable, variables->items[i], TERM_TRUE);
  side_open(join.arena, &join.sides[KNOWN], known, &is_variable, variables);
  side_open(join.arena, &join.sides[ADDED], added, &is_variable, variables);
  join.hints = facts_over(join.arena, &hints->facts, &is_variable);
  if (join.sides[KNOWN].relaxation.answer == ANSWER_INFEASIBLE)
    join.result = arith_project(join.arena, added, variables);
  else if (round >= FINAL_ROUND) keep_stable_facts(&join, added);
  else if (join.sides[ADDED].relaxation.answer == ANSWER_INFEASIBLE)
    join.result = join.sides[KNOWN].facts;
  else join_sides(&join, variables);
  Terms result = join.result;
  vec_unshare(arena, &result);
  arena_free(join.arena);
  return result;
}
