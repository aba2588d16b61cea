// Loads and stores. Each fails, with the state's memory as it was, unless the bytes are owned.
#pragma once

#include "vc/separation/state.h"

// NULL also if the value may not be initialised.
FoTerm *sep_load(SepProver *prover, SepState *state, FoTerm *address, Scalar type);
bool sep_store(SepProver *prover, SepState *state, FoTerm *address, Scalar type, FoTerm *value);
bool sep_copy(SepProver *prover, SepState *state, FoTerm *to, FoTerm *from, FoTerm *size);
// Bytes that are not zeroed count as not initialised.
bool sep_fill(SepProver *prover, SepState *state, FoTerm *address, FoTerm *size, bool is_zero);

// Whether both addresses are in, or just past, one owned object.
bool sep_share_object(SepProver *prover, const SepState *state, FoTerm *a, FoTerm *b);
