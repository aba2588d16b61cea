// What an endless run owes. With termination, it must keep finishing rounds of loops that are meant
// to run for ever; with pairs, it must release whatever it holds.
#pragma once

#include "kernel/proof.h"

// A set. A run that has one debt on every step from some point on violates the task.
typedef unsigned Debts;

enum {
  DEBT_HELD = (1 << MOST_HELD) - 1, // a bit for each place in a frame's `held`
  DEBT_TERMINATION = 1 << MOST_HELD,
  DEBTS_CERTAIN = DEBT_HELD | DEBT_TERMINATION,
  DEBT_OF_CALLER = 2 << MOST_HELD, // a call by contract does not know what its callers hold
};

// Whether an endless run can violate the task.
bool progress_is_asked(const Task *task);

// The debts that a step from one state to the other leaves unpaid.
Debts progress_debts(const Task *task, const State *from, const State *to);

static inline Property progress_property(Debts debts) {
  return debts & DEBT_TERMINATION ? PROPERTY_TERMINATION : PROPERTY_CONTRACTS;
}
