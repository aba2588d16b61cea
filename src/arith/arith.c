#include "arith/arith.h"

#include "arith/effort.h"
#include "arith/failures.h"
#include "arith/slice.h"
#include "arith/solve.h"

#include <assert.h>

// Steps allowed for each connected group of facts. A step is about one multiplication.
enum { STEPS_FOR_ANY = 30000, STEPS_PER_FACT = 2000, MODEL_EFFORT = 10 };
enum { SET_UP_STEPS_PER_FACT = 24 };

static Budget budget_for(const Terms *facts) {
  effort_add((SET_UP_STEPS_PER_FACT + facts->count / 2) * (int64_t)facts->count);
  return (Budget){STEPS_FOR_ANY + STEPS_PER_FACT * (int64_t)facts->count};
}

static bool refute(Arena *arena, const Terms *facts) {
  Budget budget = budget_for(facts);
  uint64_t key = failure_key(arena, facts);
  Failure *failure = failure_slot(key);
  if (failure->key == key) {
    effort_add(failure->effort);
    return false;
  }
  int64_t before = effort_unclaimed();
  Problem problem = problem_new(arena, facts, &(Terms){0}, &budget);
  if (problem_solve(&problem, NULL) == ANSWER_INFEASIBLE) return true;
  *failure = (Failure){key, effort_unclaimed() - before};
  return false;
}

// What the facts about a single variable say of the monomials of a term.
typedef struct {
  Interval range;  // of their sum
  bool is_exact;   // no other fact mentions their variables
  bool is_related; // a fact ties one of them to another variable
  int holes;       // the facts that exclude one value
} Estimate;

static Estimate estimate(const Terms *facts, const TermNode *term) {
  effort_add(facts->count);
  Interval bounds[term->count + 1];
  memset(bounds, 0, sizeof bounds);
  uint64_t filter = 0;
  for (int i = 0; i < term->count; i++) filter |= (uint64_t)1 << term->monomials[i].variable % 64;
  Estimate result = {interval_point(num(0)), .is_exact = true};
  vec_each (fact, facts) {
    const TermNode *node = term_node(*fact);
    if (node->count > 1 && result.is_related) continue;
    for (int i = 0; i < node->count; i++) {
      if (!(filter >> node->monomials[i].variable % 64 & 1) || !arith_is_numeric(*fact)) continue;
      for (int j = 0; j < term->count; j++) {
        if (term->monomials[j].variable != node->monomials[i].variable) continue;
        result.is_related |= node->count > 1;
        result.holes += node->kind == TERM_DISEQUATION;
        if (node->count > 1 || node->kind == TERM_DISEQUATION) result.is_exact = false;
        else
          interval_meet(&bounds[j],
                        interval_divide(fact_range(node), node->monomials[0].coefficient));
      }
    }
  }
  for (int i = 0; i < term->count; i++)
    interval_add_scaled(&result.range, term->monomials[i].coefficient, &bounds[i]);
  return result;
}

bool arith_contradictory(const Terms *facts) {
  if (terms_contain(facts, TERM_FALSE)) return true;
  Arena *arena = arena_new();
  Slices slices = slice_all(arena, facts);
  bool refuted = false;
  // The newest facts are the likeliest culprits.
  for (int i = slices.count - 1; i >= 0 && !refuted; i--) {
    const Terms *slice = &slices.items[i];
    if (slice->count == 1) continue;
    Estimate first = estimate(slice, term_node(slice->items[0]));
    refuted = first.is_exact ? interval_is_empty(&first.range) : refute(arena, slice);
  }
  arena_free(arena);
  return refuted;
}

bool arith_entails(const Terms *facts, Term goal) {
  if (goal == TERM_TRUE) return true;
  vec_each (fact, facts)
    if (*fact == goal || *fact == TERM_FALSE) return true;
  if (goal == TERM_FALSE || !arith_is_numeric(goal)) return false;
  const TermNode *node = term_node(goal);
  assert(node->kind != TERM_SUM);

  Estimate known = estimate(facts, node);
  Interval wanted = fact_range(node);
  if (node->kind == TERM_DISEQUATION ? !interval_contains(&known.range, wanted.low)
                                     : interval_includes(&wanted, &known.range))
    return true;
  // A sum of several variables may skip values within its range.
  if (known.is_exact && (node->kind != TERM_DISEQUATION || node->count == 1)) return false;

  // As in a long switch: a few holes neither fix a variable, nor keep it from another value.
  if (!known.is_related && node->count == 1 && node->kind != TERM_NONNEGATIVE &&
      (!known.range.has_low || !known.range.has_high ||
       num_compare(num_subtract(known.range.high, known.range.low), num(known.holes)) > 0))
    return false;

  Arena *arena = arena_new();
  Terms slice = slice_around(arena, facts, &(Terms){&goal, 1, 1});
  vec_push(arena, &slice, term_not(goal));
  bool refuted = refute(arena, &slice);
  arena_free(arena);
  return refuted;
}

Interval arith_bounds(const Terms *facts, Term sum) {
  assert(term_kind(sum) == TERM_SUM);
  if (term_root(sum)) return (Interval){0};
  Estimate known = estimate(facts, term_node(sum));
  Interval range = interval_shift(known.range, term_constant(sum));
  if (known.is_exact || interval_is_point(&range)) return range;
  Arena *arena = arena_new();
  Terms wanted = {&sum, 1, 1}, slice = slice_around(arena, facts, &wanted);
  Budget budget = budget_for(&slice);
  Problem problem = problem_new(arena, &slice, &wanted, &budget);
  Relaxation relaxation = relaxation_new(&problem);
  interval_meet(&range, relaxation_bounds(&relaxation, sum));
  arena_free(arena);
  return range;
}

bool arith_model(Arena *arena, const Terms *facts, TermMap *model) {
  Arena *scratch = arena_new();
  Slices slices = slice_all(scratch, facts);
  bool found = !terms_contain(facts, TERM_FALSE);
  for (int i = 0; i < slices.count && found; i++) {
    Budget budget = {MODEL_EFFORT * budget_for(&slices.items[i]).steps};
    Problem problem = problem_new(scratch, &slices.items[i], &(Terms){0}, &budget);
    Num *values = arena_array(scratch, Num, problem.variables.count);
    found = problem_solve(&problem, values) == ANSWER_FEASIBLE;
    for (int j = 0; j < problem.variables.count && found; j++)
      term_map_set(arena, model, problem.variables.items[j], term_number(values[j]));
  }
  arena_free(scratch);
  return found;
}
