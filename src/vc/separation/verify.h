// The proof of one function against its heap contract.
#pragma once

#include "vc/separation/contract.h"
#include "vc/separation/state.h"

// Each may be NULL.
typedef struct {
  const char *reason;    // why it ends
  const char *invariant; // what was inferred of it
} SepLoop;

typedef struct {
  Properties properties;
  bool infers;      // what loop invariants leave unsaid
  bool tries_hard;  // the provers' slow attempts are allowed; then only one way is tried:
  bool infers_data; // as the report of the short attempts says
} SepOptions;

typedef struct {
  bool is_proved;
  SepFailure failure;
  bool could_try_harder;         // slow attempts might prove it
  bool infers_data;              // shapes and data were guessed, and no loop was taken for a call
  bool is_vacuous;               // its precondition is contradictory
  const char *recursion;         // why that ends; may be NULL
  SepLoop *loops;                // one for each of the function's
  VEC(const Function *) callees; // whose contracts it relies on
} SepReport;

// Shows that from any state that the precondition describes, the function has no fault, ends, and
// leaves what the postcondition describes and no other block to be freed. Jumps to the theory's
// rejection if an annotation cannot be translated.
SepReport sep_verify(SepTheory *theory, ProveAxioms axioms, const Function *function,
                     SepOptions options);
