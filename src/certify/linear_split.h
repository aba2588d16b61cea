// Chooses case splits that cut a rational solution off and keep every integer one.
#pragma once

#include "arith/simplex.h"
#include "certify/linear.h"

// Facts as the rows of a dense matrix.
typedef struct {
  LinearFacts facts;
  Terms variables;
  Num **rows; // a coefficient for each variable
} LinearMatrix;

// `point` gives each variable a value, and satisfies the facts other than disequations. Sets the
// kind of `split`, and its sum or its position among the matrix's facts. False if the point is a
// solution in integers. Overwrites the rows.
bool linear_choose_split(Arena *arena, LinearMatrix *matrix, const Fraction *point,
                         Refutation *split);
