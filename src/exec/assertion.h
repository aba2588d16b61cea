// Written formulas in symbolic states. Nothing here loses a model or adds one, so a model of a
// state that fails is a counterexample.
#pragma once

#include "exec/step.h"
#include "ir/specification.h"

// An assertion at a state, as a disjunction. The slots of each choice are to equal `known`; those
// that follow are its witnesses.
typedef struct {
  Heaps choices;
  Terms known;
  Term open_case; // if set, there are no choices yet: the state must first decide this fact
} Goal;

// The state may gain names for exclusive ors. The goal is cut short if the budget runs out.
Goal assertion_goal(Executor *executor, State *state, const Assertion *assertion);

// Moves the last slots of the state to the registers of the witnesses.
void assertion_bind(State *state, const Assertion *assertion);

// Appends the cases of the state with the assertion added. The state is used up.
void assertion_give(Executor *executor, State *state, const Assertion *assertion, States *cases);

// Appends the cases of the state in which a fact holds, and those in which it fails.
void state_split(Executor *executor, const State *state, Term fact, States *cases);

// Appends the cases of the state with `heap` for its own, each without the instances that must be
// empty, the sizes of the others, and facts about variables that nothing holds.
void state_settle(Executor *executor, const State *state, Heap heap, States *cases);
