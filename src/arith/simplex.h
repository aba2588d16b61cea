// An exact simplex method over the rationals, for variables with integer bounds (Dutertre and de
// Moura's form). Variables 0 to columns - 1 are the unknowns; each row defines one more.
#pragma once

#include "arith/interval.h"
#include "base/budget.h"
#include "logic/term.h"

// A homogeneous linear form. Its monomials name variables by index, not by term.
typedef struct {
  const Monomial *monomials;
  int count;
} Form;

typedef struct {
  Num numerator, denominator; // the denominator is positive; the two may have a common factor
} Fraction;

typedef enum { ANSWER_UNKNOWN, ANSWER_FEASIBLE, ANSWER_INFEASIBLE } Answer;

typedef struct Simplex Simplex;

// No interval given to a simplex may be empty. All its work is charged to `budget`.
Simplex *simplex_new(Arena *arena, const Interval *bounds, int columns, int row_limit,
                     Budget *budget);

// Confines a form over the variables so far to a range, and returns the variable that equals it.
int simplex_add_row(Simplex *simplex, Form form, Interval range);

// Moves to a point within all bounds.
Answer simplex_check(Simplex *simplex);

// From a feasible point, moves to one where the form is greatest. False if the form is unbounded or
// the budget runs out; the point is then still feasible.
bool simplex_maximize(Simplex *simplex, Form form, Fraction *maximum);

// Replaces the bounds of a variable, unless they were a single point. Call simplex_check next.
void simplex_set_bounds(Simplex *simplex, int variable, Interval range);

Fraction simplex_value(const Simplex *simplex, int variable);

// After simplex_maximize has found a form unbounded: how a variable changes along a direction in
// which the form grows for ever.
Fraction simplex_ray(const Simplex *simplex, int variable);
