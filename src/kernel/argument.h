// The checker of the full prover's evidence.
#pragma once

#include "entail/calculus/inference.h"
#include "entail/calculus/model.h"

typedef VEC(Sequent) Sequents;

// Whether the argument proves the statement: the summaries hold, every inference of every lemma in
// use applies, and the heap shrinks on every cycle of uses. Sets the first lemma's statement. If
// that is open, `leaves` gets the sequents at its axioms.
bool argument_check(Arena *arena, Argument *argument, const Sequent *statement, Sequents *leaves);

// Whether the left of the statement is true in the model, and its right false.
bool countermodel_check(Theory *theory, const Model *model, const Sequent *statement,
                        Budget *budget);
