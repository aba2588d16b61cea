// What the searches hand to the kernel: a program annotated with contracts and invariants.
#pragma once

#include "entail/derivation.h"
#include "exec/paths.h"
#include "exec/written/written.h"

// What is asked of one function.
typedef struct {
  Machine *machine;
  const Function *function;
  Properties properties;
  bool is_whole_program;
} Task;

// The slots of `pre` are the arguments and then any other values that `posts` need to name. The
// slots of each postcondition are those again, and then the result.
typedef struct {
  const Function *function;
  Heap pre;
  Heaps posts;
  const WrittenCase *written; // that it is a copy of, if any
} Contract;

// One case of what holds at a cut point, in a call that started in a contract's precondition.
// Functions that are not recursive have no contracts, and are entered.
typedef struct {
  int contract;
  Frames frames;
  Heap heap;
} Invariant;

typedef struct Inference Inference;

// The first contract is that of the task's function. A whole program starts as programs do,
// whatever that precondition says. No two invariants or preconditions share a variable.
typedef struct {
  Cuts cuts;
  bool ignores_memory;  // see Executor; only where proof_may_ignore_memory says so
  bool is_coarse;       // see Executor
  bool leaves_anything; // the first contract has no postcondition, and so serves no call
  // A callee with a written contract is entered if it has no loop; with this, unless it is
  // recursive.
  bool enters_callees;
  VEC(Contract) contracts;
  VEC(Invariant) invariants;
  Heaps ensures;              // the first contract's postcondition again, as it is shown
  const Inference *inference; // for reports; may be NULL
} Proof;

// How a proof is read.
typedef struct {
  enum {
    CLAIM_SAFETY,     // no execution violates a property of the task
    CLAIM_DEAD_EDGES, // whatever the input, the branches that the proof does not take are dead
    CLAIM_DIVERGENCE, // the execution that `script` describes never ends
  } kind;
  const Input *script;
  int warm_up; // the cut points that it passes on its way to the invariants
} Claim;

// An executor for the claim, with no arena yet.
Paths proof_paths(const Task *task, const Claim *claim, Cuts cuts, Budget *budget);

// Whether the claim is about no property that depends on what memory holds.
bool proof_may_ignore_memory(const Task *task, const Claim *claim);

State *proof_start(Arena *arena, const Task *task, const Claim *claim, const Contract *contract,
                   int index);
State *proof_start_at(Arena *arena, const Task *task, const Claim *claim,
                      const Invariant *invariant);

Leftover proof_leftover(const Task *task, const Claim *claim);

// Whether the state, in a call under that contract, is one that the claim rules out. If so, it is
// marked as faulted or stuck.
bool proof_is_obstacle(Arena *arena, const Task *task, const Claim *claim, const Contract *contract,
                       State *state);
