// The ways to find values for the variables of a quantifier among the terms of a problem.
#pragma once

#include "prove/instances/ground.h"

enum { RULE_MOST_VARIABLES = 32, RULE_MOST_STEPS = 4, RULE_NO_VARIABLE = -1 };

// An argument of a pattern gives a variable its value, or else must be equal to the term's.
typedef struct {
  int argument, variable;
  Num factor;   // the argument is the variable times this, plus `rest`
  Ground *rest; // NULL if it is the variable itself
} RuleMove;

// A call in the body, to be matched by a term of the problem. With no pattern, the one move's
// variable may be any simple term; or if the move has a `rest`, it makes its sum about 0.
typedef struct {
  Ground *pattern;
  bool wants_index; // with no pattern: only constants that the problem compares with others
  VEC(RuleMove) moves;
} RuleStep;

typedef struct {
  RuleStep steps[RULE_MOST_STEPS];
  int count;
  int cost; // of an instance, for how loosely it was matched
} RulePlan;

typedef struct Rule {
  VEC(RulePlan) plans;
  int call_count; // of those that have its variables
} Rule;

// With a `head`, which is a call of the variables themselves, nothing else is matched.
Rule *rule_new(GroundStore *store, const Ground *quantifier, Ground *head);
