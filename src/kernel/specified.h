// The checker of functions with written contracts, and the only source of their verdicts.
//
// The body is one verification condition, and a round of each loop is another, which knows nothing
// but the invariant. A condition with a checked countermodel, or a race, is a refutation.
#pragma once

#include "kernel/proof.h"
#include "kernel/take.h"

// `models` has one for each finding: a countermodel as in Taken, or a heap with no slots.
typedef struct {
  Judgement judgement;
  Heaps models;
} Ruling;

// `guesses`, if given, has an entry for each loop, which stands in for an invariant that is left
// open; a failure that depends on one is unknown. Otherwise such a loop is run for a few rounds.
Ruling specified_judge(Arena *arena, const Task *task, const Assertion *guesses,
                       const Advisor *advisor, Budget *budget);

// The rest lets a search for invariants run a function as the checker does.

// Appends the states with no heap but that of the assertion, at an instruction.
void specified_start(Executor *executor, const Function *function, const Assertion *assertion,
                     int pc, States *states);

// Appends the successors of a running state, which is used up, unless it is at IR_RETURN. If the
// instruction may fail, returns what `failed` says.
Taken specified_step(const Taker *taker, State *state, States *successors,
                     const Assertion **failed);

// Appends the states in which a loop may be left, at its head and marked as not having moved.
Taken specified_skip_loop(const Taker *taker, const State *state, int loop,
                          const Assertion *invariant, States *successors);

// The loop whose head is at `pc`, or -1.
int specified_loop_at(const Function *function, int pc);
