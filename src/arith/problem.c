#include "arith/problem.h"

#include "arith/arith.h"
#include "arith/ranks.h"

#include <assert.h>

static Form indexed_form(const Problem *problem, const TermNode *node) {
  Monomial *monomials =
      arena_copy(problem->arena, node->monomials, sizeof(Monomial) * (size_t)node->count);
  for (int i = 0; i < node->count; i++) {
    int index = ranks_find(&problem->variables, monomials[i].variable);
    assert(index < problem->variables.count &&
           problem->variables.items[index] == monomials[i].variable);
    monomials[i].variable = (Term)index;
  }
  return (Form){monomials, node->count};
}

Interval fact_range(const TermNode *fact) {
  Num bound = num_negate(fact->constant);
  return fact->kind == TERM_NONNEGATIVE ? interval_from(bound) : interval_point(bound);
}

static void narrow(Problem *problem, Interval *range, Interval other) {
  bool was_point = interval_is_point(range);
  interval_meet(range, other);
  problem->infeasible |= interval_is_empty(range);
  problem->unsettled |= !was_point && interval_is_point(range);
}

// Divides by the common factor, and makes the first coefficient positive. False if the constraint
// is decided, or has become a variable's bounds.
static bool normalize(Problem *problem, Constraint *constraint) {
  Form *form = &constraint->form;
  if (form->count == 0) {
    problem->infeasible |= interval_contains(&constraint->range, num(0)) == constraint->excluded;
    return false;
  }
  Num divisor = num_abs(form->monomials[0].coefficient);
  for (int i = 1; i < form->count && !num_is(divisor, 1); i++)
    divisor = num_gcd(divisor, form->monomials[i].coefficient);
  if (num_sign(form->monomials[0].coefficient) < 0) divisor = num_negate(divisor);
  constraint->range = interval_divide(constraint->range, divisor);
  if (interval_is_empty(&constraint->range)) {
    problem->infeasible |= !constraint->excluded;
    return false;
  }
  if (form->count == 1 && !constraint->excluded) {
    narrow(problem, &problem->bounds[form->monomials[0].variable], constraint->range);
    return false;
  }
  if (num_is(divisor, 1)) return true;
  Monomial *divided =
      arena_copy(problem->arena, form->monomials, sizeof(Monomial) * (size_t)form->count);
  for (int i = 0; i < form->count; i++)
    divided[i].coefficient = num_is(divisor, -1) ? num_negate(divided[i].coefficient)
                                                 : num_quotient(divided[i].coefficient, divisor);
  form->monomials = divided;
  return true;
}

void problem_add(Problem *problem, Constraint constraint) {
  if (normalize(problem, &constraint)) vec_push(problem->arena, &problem->constraints, constraint);
}

Problem problem_new(Arena *arena, const Terms *facts, const Terms *extra, Budget *budget) {
  Problem problem = {.arena = arena, .budget = budget};
  int occurrences = 0, relations = 0;
  for (int i = 0; i < extra->count; i++) occurrences += term_node(extra->items[i])->count;
  for (int i = 0; i < facts->count; i++) {
    occurrences += term_node(facts->items[i])->count;
    relations += term_node(facts->items[i])->count > 1;
  }
  problem.variables = (Terms){arena_array(arena, Term, occurrences), 0, occurrences};
  for (int i = 0; i < extra->count; i++) ranks_add(&problem.variables, term_node(extra->items[i]));
  for (int i = 0; i < facts->count; i++)
    if (arith_is_numeric(facts->items[i]))
      ranks_add(&problem.variables, term_node(facts->items[i]));
  problem.bounds = arena_array(arena, Interval, problem.variables.count);
  problem.constraints.capacity = relations + 2;
  problem.constraints.items = arena_array(arena, Constraint, problem.constraints.capacity);
  for (int i = 0; i < facts->count; i++) {
    const TermNode *node = term_node(facts->items[i]);
    assert(node->kind != TERM_SUM);
    problem.infeasible |= facts->items[i] == TERM_FALSE;
    if (node->kind != TERM_TRUTH && arith_is_numeric(facts->items[i]))
      problem_add(&problem, (Constraint){indexed_form(&problem, node), fact_range(node),
                                         node->kind == TERM_DISEQUATION});
  }
  return problem;
}

Problem problem_copy(const Problem *problem) {
  Problem copy = *problem;
  copy.bounds =
      arena_copy(copy.arena, copy.bounds, sizeof(Interval) * (size_t)copy.variables.count);
  vec_unshare(copy.arena, &copy.constraints);
  vec_unshare(copy.arena, &copy.substitutions);
  return copy;
}

// Applies a substitution to a form and adds the constant that arises to `constant`. False if the
// form lacks the variable.
static bool substitute(Arena *arena, Form *form, Num *constant, const Substitution *substitution) {
  const Monomial *replaced = form->monomials, *own = replaced, *own_end = own + form->count;
  while (replaced < own_end && (int)replaced->variable != substitution->variable) replaced++;
  if (replaced == own_end) return false;
  Num factor = replaced->coefficient;
  Monomial *merged = arena_array(arena, Monomial, form->count + substitution->form.count);
  int count = 0;
  for (int i = 0; i < substitution->form.count; i++) {
    Monomial added = substitution->form.monomials[i];
    added.coefficient = num_multiply(factor, added.coefficient);
    for (; own < own_end && own->variable <= added.variable; own++) {
      if (own == replaced) continue;
      if (own->variable < added.variable) merged[count++] = *own;
      else added.coefficient = num_add(added.coefficient, own->coefficient);
    }
    if (num_sign(added.coefficient)) merged[count++] = added;
  }
  for (; own < own_end; own++)
    if (own != replaced) merged[count++] = *own;
  *form = (Form){merged, count};
  *constant = num_add(*constant, num_multiply(factor, substitution->constant));
  return true;
}

static void remove_constraint(Problem *problem, int index) {
  problem->constraints.items[index] = problem->constraints.items[--problem->constraints.count];
}

static void apply(Problem *problem, Substitution substitution) {
  Interval bounds = problem->bounds[substitution.variable];
  problem->bounds[substitution.variable] = (Interval){0};
  vec_push(problem->arena, &problem->substitutions, substitution);
  budget_spend(problem->budget, problem->constraints.count);
  for (int i = problem->constraints.count - 1; i >= 0; i--) {
    Constraint *constraint = &problem->constraints.items[i];
    Num constant = num(0);
    if (!substitute(problem->arena, &constraint->form, &constant, &substitution)) continue;
    budget_spend(problem->budget, constraint->form.count);
    constraint->range = interval_shift(constraint->range, num_negate(constant));
    if (!normalize(problem, constraint)) remove_constraint(problem, i);
  }
  if (bounds.has_low || bounds.has_high)
    problem_add(problem,
                (Constraint){substitution.form,
                             interval_shift(bounds, num_negate(substitution.constant)), false});
}

// Takes the variable x of least coefficient a. If a is 1 or -1, solves for x. Otherwise makes a
// step of Euclid's algorithm: x := x - sum of (b / a) y, a bijection of the integer points, leaves
// each other variable y with the coefficient b % a.
static Substitution solve_equation(const Problem *problem, const Constraint *equation) {
  const Monomial *monomials = equation->form.monomials, *least = monomials;
  for (int i = 1; i < equation->form.count; i++)
    if (num_compare(num_abs(monomials[i].coefficient), num_abs(least->coefficient)) <= 0)
      least = &monomials[i];
  bool is_unit = num_is(num_abs(least->coefficient), 1);
  Monomial *value = arena_array(problem->arena, Monomial, equation->form.count);
  int count = 0;
  for (int i = 0; i < equation->form.count; i++) {
    Num ratio = is_unit ? num_multiply(monomials[i].coefficient, least->coefficient)
                        : num_quotient(monomials[i].coefficient, least->coefficient);
    if (&monomials[i] != least)
      value[count++] = (Monomial){num_negate(ratio), monomials[i].variable};
    else if (!is_unit) value[count++] = (Monomial){num(1), least->variable};
  }
  Num constant = is_unit ? num_multiply(equation->range.low, least->coefficient) : num(0);
  return (Substitution){(int)least->variable, {value, count}, constant};
}

static bool can_continue(const Problem *problem) {
  return !problem->infeasible && !budget_exhausted(problem->budget);
}

static void eliminate_equations(Problem *problem) {
  for (int i = 0; i < problem->variables.count && can_continue(problem); i++)
    if (interval_is_point(&problem->bounds[i]))
      apply(problem, (Substitution){.variable = i, .constant = problem->bounds[i].low});
  for (int i = 0; i < problem->constraints.count && can_continue(problem); i++) {
    const Constraint *constraint = &problem->constraints.items[i];
    if (constraint->excluded || !interval_is_point(&constraint->range)) continue;
    apply(problem, solve_equation(problem, constraint));
    i = -1;
  }
}

static bool same_form(Form a, Form b) {
  if (a.count != b.count) return false;
  for (int i = 0; i < a.count; i++)
    if (a.monomials[i].variable != b.monomials[i].variable ||
        !num_equal(a.monomials[i].coefficient, b.monomials[i].coefficient))
      return false;
  return true;
}

// Folds a constraint into another range of its form. False if it still says more than that range.
static bool absorb(Problem *problem, Interval *range, const Constraint *constraint) {
  if (!constraint->excluded) {
    narrow(problem, range, constraint->range);
    return true;
  }
  Num point = constraint->range.low;
  if (range->has_low && num_equal(range->low, point))
    narrow(problem, range, interval_from(num_add(point, num(1))));
  else if (range->has_high && num_equal(range->high, point))
    narrow(problem, range, interval_up_to(num_subtract(point, num(1))));
  else return !interval_contains(range, point);
  problem->unsettled = true;
  return true;
}

static void merge_parallel_constraints(Problem *problem) {
  budget_spend(problem->budget,
               problem->constraints.count * (int64_t)problem->constraints.count / 8);
  for (int i = problem->constraints.count - 1; i >= 0; i--) {
    const Constraint *constraint = &problem->constraints.items[i];
    Interval *range = NULL;
    if (constraint->form.count == 1) range = &problem->bounds[constraint->form.monomials->variable];
    for (int j = 0; j < problem->constraints.count && !range; j++) {
      Constraint *other = &problem->constraints.items[j];
      if (j != i && !other->excluded && same_form(other->form, constraint->form))
        range = &other->range;
    }
    if (range && absorb(problem, range, constraint)) remove_constraint(problem, i);
  }
}

Interval problem_range(const Problem *problem, Form form) {
  Interval range = interval_point(num(0));
  for (int i = 0; i < form.count; i++)
    interval_add_scaled(&range, form.monomials[i].coefficient,
                        &problem->bounds[form.monomials[i].variable]);
  return range;
}

enum { WIDEST_PROPAGATED_BOUND = 120 }; // bits

// Bounds each variable by what the others leave to it. Over the rationals the simplex would find
// as much; the gain is in rounding, so only coefficients other than 1 and -1 are worth the time.
static void propagate(Problem *problem, const Constraint *constraint) {
  const Monomial *monomials = constraint->form.monomials;
  for (int i = 0; i < constraint->form.count && !problem->infeasible; i++) {
    if (num_is(num_abs(monomials[i].coefficient), 1)) continue;
    Interval left = constraint->range;
    for (int j = 0; j < constraint->form.count; j++)
      if (j != i)
        interval_add_scaled(&left, num_negate(monomials[j].coefficient),
                            &problem->bounds[monomials[j].variable]);
    // Two constraints can otherwise multiply each other's bounds at every branch.
    left.has_low &= num_bit_length(left.low) <= WIDEST_PROPAGATED_BOUND;
    left.has_high &= num_bit_length(left.high) <= WIDEST_PROPAGATED_BOUND;
    narrow(problem, &problem->bounds[monomials[i].variable],
           interval_divide(left, monomials[i].coefficient));
  }
}

static void compare_with_bounds(Problem *problem) {
  for (int i = problem->constraints.count - 1; i >= 0 && !problem->infeasible; i--) {
    Constraint *constraint = &problem->constraints.items[i];
    Interval possible = problem_range(problem, constraint->form), common = possible;
    interval_meet(&common, constraint->range);
    if (constraint->excluded) {
      if (interval_is_empty(&common)) remove_constraint(problem, i);
    } else if (interval_includes(&constraint->range, &possible)) {
      remove_constraint(problem, i);
    } else if (interval_is_empty(&common) || interval_is_point(&common)) {
      narrow(problem, &constraint->range, common);
    } else {
      propagate(problem, constraint);
    }
  }
}

bool problem_simplify(Problem *problem) {
  do {
    problem->unsettled = false;
    eliminate_equations(problem);
    if (can_continue(problem)) merge_parallel_constraints(problem);
    if (can_continue(problem)) compare_with_bounds(problem);
    budget_spend(problem->budget, problem->variables.count + 4 * problem->constraints.count);
  } while (problem->unsettled && can_continue(problem));
  return !problem->infeasible;
}

Form problem_form(const Problem *problem, Term sum, Num *constant) {
  Form form = indexed_form(problem, term_node(sum));
  *constant = term_constant(sum);
  vec_each (substitution, &problem->substitutions)
    substitute(problem->arena, &form, constant, substitution);
  return form;
}

void problem_restore(const Problem *problem, Num *values) {
  for (int i = problem->substitutions.count - 1; i >= 0; i--) {
    const Substitution *substitution = &problem->substitutions.items[i];
    Num value = substitution->constant;
    for (int j = 0; j < substitution->form.count; j++) {
      const Monomial *monomial = &substitution->form.monomials[j];
      value = num_add(value, num_multiply(monomial->coefficient, values[monomial->variable]));
    }
    values[substitution->variable] = value;
  }
}
