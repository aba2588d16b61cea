// Integer solutions and bounds of problems, from their relaxations to the rationals.
#pragma once

#include "arith/problem.h"

// Branch and bound. If there is a solution and `values` is not NULL, sets one for each variable.
Answer problem_solve(Problem *problem, Num *values);

// A simplified problem over the rationals, ready to bound any number of sums.
typedef struct {
  const Problem *problem;
  Simplex *simplex; // its columns are the variables that constraints mention; its rows, theirs
  int *columns;     // of each variable, or -1
  int column_count;
  Answer answer;
} Relaxation;

// Simplifies the problem, which must outlive the result.
Relaxation relaxation_new(Problem *problem);

// Whether the relaxation is feasible and bounds the sum from above, and if so by what.
bool relaxation_maximum(const Relaxation *relaxation, Term sum, Num *maximum);

Interval relaxation_bounds(const Relaxation *relaxation, Term sum);
