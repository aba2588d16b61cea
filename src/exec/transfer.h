// What the parts of exec_step share. A function here that returns false has dealt with the state,
// by stopping it or by passing on its cases to try the instruction again.
#pragma once

#include "exec/step.h"

typedef struct {
  Executor *executor;
  Arena *arena;
  Machine *machine;
  State *state;
  Heap *heap;
  const Instruction *instruction;
} Transfer;

static inline Value transfer_operand(const Transfer *t, const Operand *operand) {
  return state_operand(t->machine, t->state, operand);
}

static inline bool transfer_does_without_memory(const Transfer *t) {
  return t->executor->is_permissive || t->executor->ignores_memory;
}

void transfer_emit(const Transfer *t);

// The same instruction on a copy of the state.
Transfer transfer_fork(const Transfer *t);

// Sets the instruction's result, if it has one, and goes to the next.
void transfer_finish(const Transfer *t, Value result);
void transfer_jump(const Transfer *t, int target);

bool transfer_stuck(const Transfer *t, Obstacle obstacle);

// Every execution of the state ends here.
bool transfer_fault(const Transfer *t, Property property, const char *reason);

// Some executions of the state may fault here, and the others go on.
void transfer_may_fault(const Transfer *t, Property property, const char *reason);
void transfer_may_fault_unless(const Transfer *t, Term fact, Property property, const char *reason);

// Goes on with the executions in which a fact about integers holds. The others fault, or, with
// `is_fault` false, are stuck.
bool transfer_require(const Transfer *t, Term fact, Property property, const char *reason,
                      bool is_fault);

// Whether a fact about integers holds. If that is open, the state assumes it and a copy tries again
// with its negation.
bool transfer_decide(const Transfer *t, Term fact);

// Whether to make one more case split that soundness does not need.
bool transfer_can_split(const Transfer *t);

// Unfolds the instance, if any, that hides what the pointer points to.
bool transfer_expose(const Transfer *t, Term pointer);

// Any value of the type.
Term transfer_fresh(const Transfer *t, Scalar type);
Term transfer_any_between(const Transfer *t, Num low, Num high);

// A value for one of the choices that ir.h lists.
Term transfer_choose(const Transfer *t, Scalar type);
void transfer_record(const Transfer *t, Term value, Term address);

// If a fact that was just assumed fixes a remainder, as `x % 4 == 0` does, the registers that hold
// x now hold a multiple of the quotient, whose stride an invariant can keep.
void transfer_expose_stride(const Transfer *t, Term fact);

// Pointer-wide integers keep a pointer where its offset cannot later be taken for a plain number.
Term transfer_as_integer(const Transfer *t, Term term, Scalar type);

// An integer or pointer, converted to another integer or pointer type.
Term transfer_convert(const Transfer *t, Term term, Scalar from, Scalar to);

// The fact that holds exactly when a comparison of floats does, and the result of an operation on
// or to floats that cannot fault. The operands are not both constants. TERM_NONE if it is not
// known.
Term transfer_float_comparison(const Transfer *t, Term a, Term b);
Term transfer_float_operation(const Transfer *t, Term a, Term b);

// Makes sure that no array of owned pointers lies where an access goes, if that matters.
bool transfer_free_slots(const Transfer *t, Chunk *chunk, Term from, Term length, bool writes);

// After a copy to another chunk, the arrays of owned pointers that were copied whole are there.
void transfer_move_elements(const Transfer *t, const Chunk *source, Term from, Term to,
                            Term length);
void transfer_end_elements(const Transfer *t, const Chunk *chunk);

void transfer_arithmetic(const Transfer *t, Value a, Value b);
void transfer_pointer_arithmetic(const Transfer *t, Value a, Value b);
void transfer_comparison(const Transfer *t, Value a, Value b);
void transfer_index(const Transfer *t, Value index, Value length);
void transfer_apart(const Transfer *t);
void transfer_load(const Transfer *t, Value pointer);
void transfer_store(const Transfer *t, Value pointer, Value value);
void transfer_bytes(const Transfer *t, Value target, Value source, Value length);
void transfer_local(const Transfer *t, Value size);
void transfer_release(const Transfer *t, Value pointer);
bool transfer_release_frame(const Transfer *t);
void transfer_leave(const Transfer *t, Value saved);
void transfer_malloc(const Transfer *t, Value size);
void transfer_free(const Transfer *t, Value pointer, bool only_measures);
void transfer_call(const Transfer *t, Value target);
void transfer_return(const Transfer *t, Value result);
