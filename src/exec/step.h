// Symbolic execution of one instruction. The successors together cover every execution of the
// state, except those that fail an assumption or end at a fault of a property that is not watched.
#pragma once

#include "base/budget.h"
#include "exec/state.h"
#include "ir/input.h"

typedef struct {
  Arena *arena; // of the states
  Machine *machine;
  Budget *budget;
  Properties watched;
  bool uses_contracts;    // stop at calls of recursive functions
  bool heeds_annotations; // and at those of functions with written contracts
  bool keeps_trail;
  // Loads give any value and stores do nothing, which covers all executions that have no memory
  // fault.
  bool ignores_memory;
  // Memory that the state lacks holds anything and nothing faults. This proves nothing about
  // safety: it shows which branches no input can take.
  bool is_permissive;
  // Bit operations, quotients and wrapped sums keep only their bounds, which is much quicker.
  bool is_coarse;
  const Input *script; // if given, it makes the choices
  States successors;
} Executor;

// Replaces `successors`. The state is used up: it may be one of them. A successor that has only
// been refined is at the same instruction still.
void exec_step(Executor *executor, State *state);

// Goes on after a call whose result, if it has one, is the last slot. Replaces `successors`.
void exec_finish_call(Executor *executor, State *state, const Function *callee);
