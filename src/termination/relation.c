#include "termination/relation.h"

#include "arith/problem.h"
#include "termination/prover.h"

struct Relation {
  Arena *arena;
  Simplex *simplex;
  Form *forms; // of each observed sum, over the simplex's columns
  Num *constants;
  int observed_count, column_count;
  bool is_unbounded;
};

static Interval forget_ranges(Interval range) {
  range.has_low &= !slack_is_vast(num_negate(range.low));
  range.has_high &= !slack_is_vast(range.high);
  return range;
}

Relation *relation_new(Arena *arena, const Terms *facts, const Terms *observed, bool with_ranges,
                       Budget *budget) {
  Problem problem = problem_new(arena, facts, observed, budget);
  if (!problem_simplify(&problem)) return NULL;
  for (int i = 0; i < problem.variables.count && !with_ranges; i++)
    problem.bounds[i] = forget_ranges(problem.bounds[i]);
  Relation *relation = arena_one(arena, Relation);
  *relation = (Relation){.arena = arena,
                         .simplex = simplex_new(arena, problem.bounds, problem.variables.count,
                                                problem.constraints.count, budget),
                         .forms = arena_array(arena, Form, observed->count),
                         .constants = arena_array(arena, Num, observed->count),
                         .observed_count = observed->count,
                         .column_count = problem.variables.count};
  vec_each (constraint, &problem.constraints) {
    Interval range = with_ranges ? constraint->range : forget_ranges(constraint->range);
    if (!constraint->excluded && (range.has_low || range.has_high))
      simplex_add_row(relation->simplex, constraint->form, range);
  }
  for (int i = 0; i < observed->count; i++)
    relation->forms[i] = problem_form(&problem, observed->items[i], &relation->constants[i]);
  budget_spend(budget, 30 * (int64_t)(facts->count + observed->count));
  return simplex_check(relation->simplex) == ANSWER_FEASIBLE ? relation : NULL;
}

bool relation_minimize(Relation *relation, const Num *weights, Fraction *minimum) {
  Monomial negated[relation->column_count + 1];
  for (int i = 0; i < relation->column_count; i++) negated[i] = (Monomial){num(0), (Term)i};
  Num constant = num(0);
  for (int i = 0; i < relation->observed_count; i++) {
    if (!num_sign(weights[i])) continue;
    constant = num_add(constant, num_multiply(weights[i], relation->constants[i]));
    for (int j = 0; j < relation->forms[i].count; j++) {
      const Monomial *part = &relation->forms[i].monomials[j];
      Num *total = &negated[part->variable].coefficient;
      *total = num_subtract(*total, num_multiply(weights[i], part->coefficient));
    }
  }
  int count = 0;
  for (int i = 0; i < relation->column_count; i++)
    if (num_sign(negated[i].coefficient)) negated[count++] = negated[i];
  Fraction maximum = {num(0), num(1)};
  relation->is_unbounded =
      count && !simplex_maximize(relation->simplex, (Form){negated, count}, &maximum);
  *minimum =
      (Fraction){num_subtract(num_multiply(constant, maximum.denominator), maximum.numerator),
                 maximum.denominator};
  return !relation->is_unbounded;
}

Num fractions_clear(const Fraction *fractions, int count, Num *integers) {
  Num scale = num(1);
  for (int i = 0; i < count; i++) {
    Num denominator = fractions[i].denominator;
    if (num_is(denominator, 1)) continue;
    Num scaled = num_multiply(scale, fractions[i].numerator);
    scale = num_multiply(scale, num_quotient(denominator, num_gcd(scaled, denominator)));
  }
  for (int i = 0; i < count; i++) {
    integers[i] = num_multiply(scale, fractions[i].numerator);
    if (!num_is(fractions[i].denominator, 1))
      integers[i] = num_quotient(integers[i], fractions[i].denominator);
  }
  return scale;
}

Generator relation_witness(const Relation *relation) {
  Fraction fractions[relation->column_count + 1];
  Num columns[relation->column_count + 1];
  for (int i = 0; i < relation->column_count; i++)
    fractions[i] = (relation->is_unbounded ? simplex_ray : simplex_value)(relation->simplex, i);
  Num scale = fractions_clear(fractions, relation->column_count, columns);
  Generator witness = {arena_array(relation->arena, Num, relation->observed_count),
                       relation->is_unbounded ? num(0) : scale};
  for (int i = 0; i < relation->observed_count; i++) {
    Num value = num_multiply(witness.scale, relation->constants[i]);
    for (int j = 0; j < relation->forms[i].count; j++) {
      const Monomial *part = &relation->forms[i].monomials[j];
      value = num_add(value, num_multiply(part->coefficient, columns[part->variable]));
    }
    witness.values[i] = value;
  }
  return witness;
}
