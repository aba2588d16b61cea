// Arrays and cells, made out of whatever chunks hold their bytes. See bytes.h.
#pragma once

#include "vc/separation/bytes.h"

// Removes an initialised scalar and returns its value, or else NULL.
FoTerm *sep_take_cell(SepProver *prover, SepState *state, FoTerm *address, Scalar type);

// Removes an array of elements of that shape, or returns NULL. With no `length` it is as long as it
// plainly can be.
const SepAtom *sep_take_array(SepProver *prover, SepState *state, FoTerm *address,
                              const SepShape *shape, FoTerm *length);
