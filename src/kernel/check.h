// The checker of annotated programs: it runs each stretch between annotations symbolically, with no
// abstraction, and has each entailment at the far end derived.
#pragma once

#include "arith/system.h"
#include "kernel/progress.h"
#include "kernel/verdict.h"

typedef struct Checked Checked;

// Never NULL. The proof must outlive the result, unchanged.
const Checked *check_proof(Arena *arena, const Task *task, const Claim *claim, const Proof *proof,
                           const Advisor *advisor, Budget *budget);

// NULL if the claim holds.
const Finding *checked_obstacle(const Checked *checked);

const Task *checked_task(const Checked *checked);
const Claim *checked_claim(const Checked *checked);
const Proof *checked_proof(const Checked *checked);

// Has an infinite run if the function has one.
const System *checked_system(const Checked *checked);

// By location of that system: its strongly connected component.
const int *checked_components(Arena *arena, const Checked *checked);

// A transition of that system is excused if it has none.
Debts checked_debts(const Checked *checked, int transition);

// The state that a location of the system stands for, and the contract that it runs under.
const State *checked_state(const Checked *checked, int location);
int checked_contract(const Checked *checked, int location);

// Whether some path of the proof takes that side of the branch at `pc` of the task's function.
bool checked_takes_edge(const Checked *checked, int pc, int side);

// What stopped a state, for the user.
Finding finding_of_obstacle(Arena *arena, const Task *task, const State *state);
