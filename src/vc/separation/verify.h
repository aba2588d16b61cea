// The proof of one function against its heap contract.
#pragma once

#include "vc/separation/contract.h"
#include "vc/separation/state.h"

typedef struct {
  bool is_proved;
  SepFailure failure;
  bool could_try_harder;         // slow attempts might prove it
  bool is_vacuous;               // its precondition is contradictory
  const char *recursion;         // why that ends; may be NULL
  const char **loop_reasons;     // likewise for each loop
  VEC(const Function *) callees; // whose contracts it relies on
} SepReport;

// Shows that from any state that the precondition describes, the function has no fault, ends, and
// leaves what the postcondition describes and no other block to be freed. Jumps to the theory's
// rejection if an annotation cannot be translated.
SepReport sep_verify(SepTheory *theory, ProveAxioms axioms, const Function *function,
                     Properties properties, bool tries_hard);
