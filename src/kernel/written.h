// Calls of functions with written contracts, and written loop invariants. The kernel's checker and
// the search for invariants both go through these.
#pragma once

#include "kernel/derivation.h"
#include "kernel/proof.h"

// A call that was shown to meet a case whose own proof is needed: one that may lead back to the
// task's function, or an owning one. Any other is proved where its function is judged, or assumed.
typedef struct {
  const WrittenCase *written;
  Match match;
} Obligation;

typedef struct {
  const Task *task;
  Paths *paths;
  const Advisor *advisor;
  Leftover leftover;
  bool enters_callees; // see Proof
  VEC(Obligation) obligations;
} WrittenCall;

// Shows that the call meets its callee's precondition, and has the paths go on after it or inside
// it. Otherwise returns the state that stands in the way.
State *written_call_follow(WrittenCall *call, const State *state);

// Whether the callee of such a call is entered, once its precondition is shown.
bool written_call_enters(const Task *task, const Function *callee, bool enters_callees);

// The state's heap with more slots, to match those of the disjuncts of a written invariant.
Heap written_probe(Arena *arena, const WrittenCase *written, const State *state);

// The matches of a state at a loop head with the disjuncts of its invariant; false if it has none.
bool written_invariant_holds(Arena *arena, const Advisor *advisor, const WrittenCase *written,
                             const State *state, Matches *matches);

// The annotations under which a contract of the proof runs; NULL if there are none.
const WrittenCase *written_case_of(const Task *task, const Contract *contract);

// A callee counts on its arguments to keep blocks from leaking. So each must stay in the caller's
// hands, or in its parameter.
bool arguments_stay_held(const State *call, const Heap *frame);
