// Why a loop or a recursion ends: a number that falls each time, and is not negative before it
// does.
#pragma once

#include "vc/separation/contract.h"
#include "vc/separation/produce.h"

typedef struct {
  const char *reason; // such as "list(x, s) gets smaller"
  FoTerm *term;       // of a formula's variables; or NULL, and then
  unsigned instances; // it is the total size of those instances of the formula's case
  bool is_written, is_broken;
} SepMeasure;
typedef VEC(SepMeasure) SepMeasures;

// The written variant if there is one; or else the sizes of the formula's instances, and the
// lengths of the lists that it names.
SepMeasures sep_measures_of(const FoLists *lists, const SepClauses *clauses);

// Its value where the formula was added or taken. NULL if it reads memory that is not there.
FoTerm *sep_measure_value(SepProver *prover, const SepMeasure *measure, const SepFormula *formula,
                          const SepOutcome *outcome);

// Marks the measure broken unless it falls. Either value may be NULL.
void sep_measure_check(SepProver *prover, const SepState *state, SepMeasure *measure,
                       FoTerm *before, FoTerm *after);

// The reason of the first measure that is not broken, or NULL.
const char *sep_measures_reason(SepMeasures measures);
