// What the reads of memory in a formula mean: values that some chunks hold.
#pragma once

#include "vc/separation/formula.h"

typedef struct {
  FoLogic *logic;
  const SepAlias *aliases;
  SepAtoms now, old; // of two that fit, the later one is read
} SepView;

// The term without reads, or NULL if one is of no chunk. An index may still be out of range, and
// then the value is arbitrary; `in_range` is set to what rules that out.
FoTerm *sep_resolve(const SepView *view, FoTerm *term, FoTerm **in_range);

// Likewise for each of the atom's terms; the condition is added to the claims.
const SepAtom *sep_resolve_atom(const SepView *view, const SepAtom *atom, SepClaims *claims);

// Adds the claim without reads, and the condition, or returns false.
bool sep_resolve_claim(const SepView *view, SepClaim claim, SepClaims *claims);

// What must hold of the term so that `needed` does wherever its argument at `index` matters.
FoTerm *sep_where_evaluated(FoLogic *logic, const FoTerm *term, int index, FoTerm *needed);
