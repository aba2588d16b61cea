// What evaluating an expression may do, callees included, as far as its order can matter.
#pragma once

#include "front/c/tree.h"

// A set of places in memory. There is a word for each kind of scalar, in which a member has a bit
// by its offset and a variable one by its name. Places that share a bit are not told apart.
typedef struct {
  uint64_t bits[4];
} Places;

typedef struct {
  Places read, written;
  bool may_fault;
  bool may_end; // the execution, for a reason other than a failed allocation
} Effects;

Effects effects_of(Linker *linker, const Node *expression);

// Whether evaluating `second` first can give another result, or show another fault.
bool effects_conflict(const Effects *first, const Effects *second);
