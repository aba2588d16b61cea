// What follows from the definitions of recursive predicates, by induction.
#pragma once

#include "vc/separation/contract.h"
#include "vc/separation/state.h"

// Conjectures invariants and lemmas for the theory's predicates, and gives them those that it
// proves.
void sep_derive_lemmas(SepProver *prover, SepTheory *theory);

// A formula that implies the statement, by induction on the total length of the lists that it is
// stated for. NULL if there are none.
FoTerm *sep_induction_on_lengths(const FoLists *lists, FoTerm *statement);
