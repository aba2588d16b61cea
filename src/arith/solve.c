#include "arith/solve.h"

enum { BRANCH_COST = 400, DEPTH_LIMIT = 200 };

Relaxation relaxation_new(Problem *problem) {
  Relaxation relaxation = {.problem = problem, .answer = ANSWER_INFEASIBLE};
  if (!problem_simplify(problem)) return relaxation;
  Arena *arena = problem->arena;
  relaxation.columns = arena_array(arena, int, problem->variables.count);
  vec_each (constraint, &problem->constraints)
    for (int i = 0; i < constraint->form.count; i++)
      relaxation.columns[constraint->form.monomials[i].variable] = 1;
  Interval *bounds = arena_array(arena, Interval, problem->variables.count);
  for (int i = 0; i < problem->variables.count; i++) {
    if (relaxation.columns[i]) bounds[relaxation.column_count] = problem->bounds[i];
    relaxation.columns[i] = relaxation.columns[i] ? relaxation.column_count++ : -1;
  }
  relaxation.answer = ANSWER_UNKNOWN;
  if (relaxation.column_count * (int64_t)problem->constraints.count > problem->budget->steps)
    return relaxation;
  relaxation.simplex = simplex_new(arena, bounds, relaxation.column_count,
                                   problem->constraints.count, problem->budget);
  vec_each (constraint, &problem->constraints) {
    Monomial row[constraint->form.count];
    for (int i = 0; i < constraint->form.count; i++) {
      row[i] = constraint->form.monomials[i];
      row[i].variable = (Term)relaxation.columns[row[i].variable];
    }
    simplex_add_row(relaxation.simplex, (Form){row, constraint->form.count},
                    constraint->excluded ? (Interval){0} : constraint->range);
  }
  relaxation.answer = simplex_check(relaxation.simplex);
  return relaxation;
}

// Bounds sign * form + constant. The form's values are multiples of its coefficients' common
// factor, which sharpens the rational maximum.
static bool maximize(const Relaxation *relaxation, Form form, int sign, Num *maximum) {
  Monomial linked[form.count + 1];
  int count = 0;
  Num factor = num(0);
  Interval unlinked = interval_point(num(0));
  for (int i = 0; i < form.count; i++) {
    Num coefficient = num_multiply(num(sign), form.monomials[i].coefficient);
    Term variable = form.monomials[i].variable;
    if (relaxation->columns[variable] < 0) {
      interval_add_scaled(&unlinked, coefficient, &relaxation->problem->bounds[variable]);
    } else {
      linked[count++] = (Monomial){coefficient, (Term)relaxation->columns[variable]};
      factor = num_gcd(coefficient, factor);
    }
  }
  *maximum = unlinked.high;
  if (!unlinked.has_high || count == 0) return unlinked.has_high;
  Fraction found;
  if (!simplex_maximize(relaxation->simplex, (Form){linked, count}, &found)) return false;
  Num multiples = num_floor_divide(found.numerator, num_multiply(found.denominator, factor));
  *maximum = num_add(*maximum, num_multiply(multiples, factor));
  return true;
}

bool relaxation_maximum(const Relaxation *relaxation, Term sum, Num *maximum) {
  if (relaxation->answer != ANSWER_FEASIBLE) return false;
  Num constant;
  if (!maximize(relaxation, problem_form(relaxation->problem, sum, &constant), 1, maximum))
    return false;
  *maximum = num_add(*maximum, constant);
  return true;
}

Interval relaxation_bounds(const Relaxation *relaxation, Term sum) {
  Interval range = {0};
  if (relaxation->answer != ANSWER_FEASIBLE) return range;
  Num constant;
  Form form = problem_form(relaxation->problem, sum, &constant);
  range.has_low = maximize(relaxation, form, -1, &range.low);
  range.low = num_negate(range.low);
  range.has_high = maximize(relaxation, form, 1, &range.high);
  return interval_shift(range, constant);
}

// The cases form <= below and form >= above, which leave out the relaxation's point and no
// solution.
typedef struct {
  Form form;
  Num below, above;
  bool found, is_bounded;
  Num width; // of the form's range, if that is bounded
} Split;

static bool is_integer(Fraction value) {
  return num_is(value.denominator, 1) ||
         !num_sign(num_remainder(value.numerator, value.denominator));
}

// Narrow ranges are split first: their cases soon become equations.
static void consider(Split *best, Form form, const Interval *range, Fraction value) {
  bool is_bounded = range->has_low && range->has_high;
  Num width = num_subtract(range->high, range->low);
  if (best->found && (!is_bounded || (best->is_bounded && num_compare(width, best->width) >= 0)))
    return;
  Num below = num_floor_divide(value.numerator, value.denominator);
  *best = (Split){form, below, num_add(below, num(1)), true, is_bounded, width};
}

static Split choose_split(const Relaxation *relaxation) {
  const Problem *problem = relaxation->problem;
  Split split = {0};
  for (int i = 0; i < problem->variables.count; i++) {
    if (relaxation->columns[i] < 0) continue;
    Fraction value = simplex_value(relaxation->simplex, relaxation->columns[i]);
    if (is_integer(value)) continue;
    Monomial *variable = arena_one(problem->arena, Monomial);
    *variable = (Monomial){num(1), (Term)i};
    consider(&split, (Form){variable, 1}, &problem->bounds[i], value);
  }
  for (int i = 0; i < problem->constraints.count; i++) {
    const Constraint *constraint = &problem->constraints.items[i];
    Fraction value = simplex_value(relaxation->simplex, relaxation->column_count + i);
    Num point = constraint->range.low;
    if (!constraint->excluded && !is_integer(value))
      consider(&split, constraint->form, &constraint->range, value);
    if (constraint->excluded && num_equal(value.numerator, num_multiply(point, value.denominator)))
      return (Split){constraint->form, num_subtract(point, num(1)), num_add(point, num(1)),
                     .found = true};
  }
  return split;
}

static void read_solution(const Relaxation *relaxation, Num *values) {
  const Problem *problem = relaxation->problem;
  for (int i = 0; i < problem->variables.count; i++) {
    values[i] = interval_smallest(&problem->bounds[i]);
    if (relaxation->columns[i] < 0) continue;
    Fraction value = simplex_value(relaxation->simplex, relaxation->columns[i]);
    values[i] = num_quotient(value.numerator, value.denominator);
  }
  problem_restore(problem, values);
}

static Answer branch(Problem *problem, Num *values, int depth) {
  Relaxation relaxation = relaxation_new(problem);
  if (relaxation.answer != ANSWER_FEASIBLE) return relaxation.answer;
  Split split = choose_split(&relaxation);
  if (!split.found) {
    if (values) read_solution(&relaxation, values);
    return ANSWER_FEASIBLE;
  }
  if (depth == DEPTH_LIMIT || !budget_spend(problem->budget, BRANCH_COST)) return ANSWER_UNKNOWN;
  Interval cases[] = {interval_up_to(split.below), interval_from(split.above)};
  int nearer = num_compare(num_abs(split.above), num_abs(split.below)) <= 0;
  Problem first = problem_copy(problem);
  problem_add(&first, (Constraint){split.form, cases[nearer], false});
  Answer answer = branch(&first, values, depth + 1);
  // Only a caller that wants a solution gains by going on after an unknown.
  if (answer == ANSWER_FEASIBLE || (answer == ANSWER_UNKNOWN && !values)) return answer;
  problem_add(problem, (Constraint){split.form, cases[!nearer], false});
  Answer second = branch(problem, values, depth + 1);
  return second == ANSWER_INFEASIBLE ? answer : second;
}

Answer problem_solve(Problem *problem, Num *values) { return branch(problem, values, 0); }
