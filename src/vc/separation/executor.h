// Symbolic execution of one function against its heap contract: what its parts share.
#pragma once

#include "vc/separation/measure.h"
#include "vc/separation/verify.h"

// A function that is being executed: the one to prove, or one with no contract that it calls.
typedef struct Activation {
  const Function *function;
  const SepContract *contract;
  SepOutcome start; // of its precondition
  FoTerms caller_registers;
  Position call; // in the code of the user
  const struct Activation *caller;
} Activation;

typedef struct {
  SepProver *prover;
  SepTheory *theory;
  const Program *program;
  Properties properties;
  const Activation *root;
  bool must_end;
  struct {
    bool infers;      // bounds of counters
    bool infers_data; // shapes, and what stays the same of their data; or else
    bool restarts;    // a loop with no invariant may be taken for a call of its function
  } effort;
  bool has_restarted;
  SepMeasures recursion;
  Position recursive_call; // the last one, if there was any
  SepLoop *loops;
  VEC(const Function *) callees; // whose contracts were used
  VEC(SepRange) new_blocks;      // on all paths so far
  Budget steps;
} Executor;

// A function's body or one of its loops, and the states that have left it.
typedef struct {
  Executor *executor;
  const Activation *activation;
  const Loop *loop;    // NULL for a body
  SepStates pending;   // still to be executed
  SepStates rounds;    // back at the loop's head
  SepStates exits;     // outside the loop, or returned
  FoTerms comparisons; // for each test that was passed, what it shows is at least 0
} Region;

// Executes until every path has left the region. In a loop, the start is at the head.
void region_run(Region *region, SepState start);

// The states in which the loop at whose head the state is may be left.
SepStates loop_run(Executor *executor, const Activation *activation, const Loop *loop,
                   SepState state);
// Likewise, if a new round of the loop is just like a call of the function; or else false.
bool loop_run_as_call(Executor *executor, const Activation *activation, const Loop *loop,
                      SepState state, SepStates *exits);

// These execute an instruction, and add the states after it to those pending.
void step_call(Region *region, SepState state, const Instruction *call);
void step_intrinsic(Region *region, SepState state, const Instruction *call, Intrinsic intrinsic);
void step_memory(Region *region, SepState state, const Instruction *instruction);
void step_finish(Region *region, SepState state, const Instruction *instruction, FoTerm *result);

// Ends the newest local, or the one at `address` if that is not NULL. If this returns false, the
// state has been dealt with in another way.
bool step_release(Region *region, SepState *state, const Instruction *instruction, FoTerm *address);

// Opens what is folded at the address, and has the instruction executed again in each case.
bool step_reopen(Region *region, SepState state, FoTerm *address, bool has_failed);

// The global within which lie `size` bytes at the address, owned or not; or NULL.
const Global *executor_global_at(const Executor *executor, const SepState *state, FoTerm *address,
                                 int64_t size);

// The library's own state, such as errno, is no contract's business.
static inline bool global_is_private(const Global *global) {
  return strncmp(global->name, "__model_", strlen("__model_")) == 0;
}

// These end the proof if the write, or the call by contract, may break the function's `assigns`.
void assigns_check_write(Executor *executor, const SepState *state, SepRange written,
                         Position position);
void assigns_check_call(Executor *executor, const Function *callee, const SepOutcome *call,
                        Position position);

// The states after a call by contract, each with its `result`.
SepStates call_by_contract(Executor *executor, SepState state, const Function *callee,
                           FoTerms arguments, Position position);

FoTerm *operand_value(const Region *region, const SepState *state, const Instruction *instruction,
                      const Operand *operand);
void register_set(const Executor *executor, SepState *state, int index, FoTerm *value);
// A formula of the activation, with its registers as they are in the state.
SepUse use_in_state(const Executor *executor, const Activation *activation, const SepState *state,
                    const SepFormula *formula, Position position);

// Ends the proof unless no execution comes to the state.
void executor_fault(Executor *executor, const SepState *state, Property property, Position position,
                    const char *format, ...) __attribute__((format(printf, 5, 6)));
// The instruction's place; in a model, that of the user's call.
Position region_position(const Region *region, const Instruction *instruction);
