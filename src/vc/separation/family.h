// Families: sets of objects of one shape, which may point to one another in any way.
#pragma once

#include "vc/separation/state.h"

// The family that has a member of that type at the address, or NULL. Sets the address of its object
// and the index of its map among the family's terms.
const SepAtom *sep_family_member(SepProver *prover, const SepState *state, FoTerm *address,
                                 Scalar type, FoTerm **object, int *index);

// Takes the object that the address points into out of its family, and leaves it in the state.
bool sep_family_extract(SepProver *prover, SepState *state, FoTerm *address);

// Removes all the families of that shape, and the single objects that are known to be in `wanted`,
// which may be NULL. Returns them as one family.
const SepAtom *sep_family_take(SepProver *prover, SepState *state, const SepShape *shape,
                               FoTerm *wanted);
