// The values of terms in a concrete state. An answer other than TRUTH_UNKNOWN is exact, also for a
// quantifier over all integers.
#pragma once

#include "base/budget.h"
#include "ir/image.h"
#include "vc/separation/formula.h"

typedef enum { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES } Truth;

typedef struct {
  FoLogic *logic;
  SepBindings bindings;   // of variables to terms; a variable that has none is unknown
  const Image *now, *old; // may be NULL
} SepWorld;

Truth sep_evaluate_truth(const SepWorld *world, FoTerm *formula);
bool sep_evaluate_number(const SepWorld *world, FoTerm *term, Num *number);

// Such as "3", "[| 1, 2 |]" or "{0, 2}". NULL if the value is unknown, has addresses, or is of
// another kind.
const char *sep_evaluate_text(const SepWorld *world, FoTerm *term);
