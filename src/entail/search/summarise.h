// Guesses what is true of each predicate: its summary, and how to count its records.
#pragma once

#include "base/budget.h"
#include "entail/calculus/formula.h"

// Replaces the summaries by a fixed point of the clauses. Without arithmetic and within the limits
// on their size, the cases are exactly the satisfiable patterns of aliasing and allocation.
void theory_summarise(Theory *theory, Budget *budget);

typedef struct {
  Term measure;      // a sum of parameters that is the number of records, or TERM_NONE
  Arguments anchors; // the parameters that its clauses' records mention
  Arguments heads;   // the parameters at which a clause with calls has a record
  Arguments varying; // the parameters that a recursive call changes
  bool is_recursive;
} Traits;

// By the index of the symbol.
const Traits *theory_traits(Theory *theory);
