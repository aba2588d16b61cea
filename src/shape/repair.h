// First-order abduction: watches an analysis, and adds to its precondition the memory that the code
// uses and the precondition lacks. Each analysis reaches one level of pointers further.
#pragma once

#include "kernel/proof.h"

// Two pointers that the code compares and the precondition keeps apart. The second may be null.
typedef struct {
  Term pointers[2];
  const Instruction *site; // in the task's function: the comparison, or the call that leads to it
} Alias;

typedef VEC(Alias) Aliases;

typedef struct {
  Arena *arena;
  const Task *task;
  Heap pre;   // a copy of the one under analysis, which is edited
  int ghosts; // the slots that it had
  bool has_changed;
  Aliases aliases;
} Repair;

Repair repair_new(Arena *arena, const Task *task, const Heap *pre);

// Before each instruction of a state of the task's own call.
void repair_observe(Repair *repair, const State *state);
