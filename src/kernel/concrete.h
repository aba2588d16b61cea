// The value of a clause in the states of a real run.
#pragma once

#include "base/budget.h"
#include "ir/watch.h"
#include "vc/c/term.h"

typedef struct {
  const FoTerm *variable;
  const WatchedMemory *memory;
} ConcreteState;

typedef struct {
  const CTheory *theory;
  VEC(ConcreteState) states; // what the variables for contents and extents stand for
  Ints samples;              // to try for a quantified variable that has no bounds
  Budget *budget;
} Concrete;

// False if that is not settled: the term reads what is not valid, divides by 0, applies what is
// only declared, or quantifies over too much. A formula is 0 or 1.
bool concrete_value(const Concrete *concrete, const FoTerm *term, Num *value);
