// Conjunctions of linear constraints over integer variables, in the form that the solver works on,
// and the simplifications that keep their integer solutions.
#pragma once

#include "arith/simplex.h"

// The form lies in the range or, if `excluded`, differs from the range's one point.
typedef struct {
  Form form; // by increasing variable
  Interval range;
  bool excluded;
} Constraint;

// The variable was replaced by form + constant. The form may reuse its index for a new variable.
typedef struct {
  int variable;
  Form form;
  Num constant;
} Substitution;

typedef struct {
  Arena *arena;
  Budget *budget;
  Terms variables;  // in increasing order; forms name them by index
  Interval *bounds; // of each variable
  VEC(Constraint) constraints;
  VEC(Substitution) substitutions; // oldest first
  bool infeasible;
  bool unsettled; // something has changed that allows more simplification
} Problem;

// Of the numeric facts. The problem also has the variables of the `extra` terms.
Problem problem_new(Arena *arena, const Terms *facts, const Terms *extra, Budget *budget);

// A problem that can change without changing the original.
Problem problem_copy(const Problem *problem);

void problem_add(Problem *problem, Constraint constraint);

// Eliminates equations, tightens constraints to the integers and propagates bounds. False if that
// shows the problem to have no solution.
bool problem_simplify(Problem *problem);

// A sum over the problem's terms as a form over its present variables, plus `constant`.
Form problem_form(const Problem *problem, Term sum, Num *constant);

// The range of a form given only the bounds of its variables.
Interval problem_range(const Problem *problem, Form form);

// Turns values of the present variables into values of the problem's terms.
void problem_restore(const Problem *problem, Num *values);

// The range to which a fact confines the sum of its monomials; for a disequation, what it excludes.
Interval fact_range(const TermNode *fact);
