// Reads SL-COMP's dialect of SMT-LIB.
#pragma once

#include "base/source.h"
#include "entail/derivation.h"

enum { SMT_DEEPEST_NESTING = 2000, SMT_LARGEST_INPUT = 64 << 20 };

// One way to satisfy the assertions: a model of `heap` that satisfies none of the `excluded`. The
// first slots of all of them are the declared constants.
typedef struct {
  Heap heap;
  VEC(Entailment) excluded;
  bool is_partial; // `heap` describes only a part of the heap
} SmtCase;

// One check-sat.
typedef struct {
  VEC(SmtCase) cases;
  Strings constants;
  Diagnostic unsupported; // if it has a message, there are no cases and the answer is unknown
} SmtQuery;

typedef VEC(SmtQuery) SmtQueries;

// Returns the first error, or a diagnostic with no message. The chunks' layouts name the
// constructors and their fields.
Diagnostic smt_read(Arena *arena, const char *file, const char *text, size_t length,
                    SmtQueries *queries);
