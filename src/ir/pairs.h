// Acquire and release. From the start of a call that acquires an object until the start of one that
// releases it, the object is held. Acquiring what is held, or releasing what is not, changes
// nothing. A run violates PROPERTY_CONTRACTS if it holds an object for ever, or when its first
// function returns. A function of a pair that has no body does nothing else.
#pragma once

#include "ir/ir.h"

enum { MOST_PAIRS = 100 };

typedef struct {
  const char *acquire, *release;
} PairNames;

// Gives the functions of those names their roles. Several may share one release, but no name may
// have two roles. Returns whether the program has the one that acquires.
bool pairs_add(Program *program, PairNames names);

// NULL if the function belongs to no pair.
static inline const Pairing *pair_of(const Program *program, const Function *function) {
  int number = function->acquires ? function->acquires : function->releases;
  return number ? &program->pairs.items[number - 1] : NULL;
}

// Whether the caller reads the result of a call that acquires. It then expects that the call can
// fail, and which results mean that is not known.
bool pairs_call_may_fail(const Program *program, const Function *caller, const Instruction *call,
                         const Function *callee);
