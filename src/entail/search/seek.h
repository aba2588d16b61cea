// The full prover's search, which picks among its strategies. Nothing in this folder is trusted.
#pragma once

#include "entail/calculus/inference.h"
#include "entail/calculus/model.h"

// TRUTH_TRUE with an argument whose first lemma is the statement, or TRUTH_FALSE with a model that
// should refute it. Sets the theory's summaries. Both results live in the theory's arena.
Truth seek_evidence(Theory *theory, const Sequent *statement, Budget *budget, Argument *argument,
                    Model *countermodel);
