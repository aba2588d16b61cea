// Programs in the heap language of coq/Programs.v, with their contracts and invariants.
#pragma once

#include "base/source.h"
#include "entail/calculus/formula.h"

typedef enum {
  ACTION_ASSIGN,
  ACTION_CHOOSE,
  ACTION_JUMP,
  ACTION_BRANCH,
  ACTION_LOAD,
  ACTION_STORE,
  ACTION_ALLOCATE,
  ACTION_FREE,
  ACTION_INVOKE,
  ACTION_RETURN,
  ACTION_STOP,
} ActionKind;

// An instruction. In its terms, the theory's variable number r stands for register r.
typedef struct {
  ActionKind kind;
  Ints results; // the registers that it sets
  Term pointer; // to the cell
  Term value;   // or the condition of a branch
  Terms values; // that it passes or returns
  int record, field, callee;
  int targets[2]; // of a branch: where its condition holds, and where it fails
  bool may_fail;
  Position position;
} Action;

typedef struct {
  const char *name; // may be NULL
  Sort sort;
} Holder;

typedef VEC(Holder) Holders;
typedef VEC(Clause) Clauses;

// Each case is a clause about the contract's arguments and ghosts, and then the registers.
typedef struct {
  int pc;
  Clauses cases;
  // If not NULL, the cases describe only the part of the heap that a loop needs. The rest of a
  // state stays as it is, and so do the registers that this marks.
  bool *is_kept;
} Checkpoint;

typedef struct {
  const char *name;
  int argument_count;
  Holders registers;
  VEC(Action) code;
} Routine;

// A contract, and the invariants that show it. The clauses are as in Coq's `contract`.
typedef struct {
  int routine;
  Holders given, results; // the arguments and the ghosts come first
  Clauses requires, ensures;
  VEC(Checkpoint) checkpoints;
} Outline;

// The first outline has the contract that is claimed. A call may use any for its callee, and tries
// them from `first_callable` on.
typedef struct {
  Theory *theory;
  VEC(Routine) routines;
  VEC(Outline) outlines;
  int first_callable;
  bool loses_nothing;
  bool has_xor; // which needs pairs; see exclusive_or.h
} HeapProgram;

static inline Term routine_register(Theory *theory, const Routine *routine, int index) {
  return theory_variable(theory, routine->registers.items[index].sort, index, false);
}
