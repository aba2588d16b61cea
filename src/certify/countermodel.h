// Turns countermodels into the evidence of coq/Countermodel.v. Nothing here is trusted.
#pragma once

#include "certify/branch.h"
#include "entail/calculus/model.h"

// The kernel has checked the model against the entailment's statement. The theory loses its
// summaries, which Coq would otherwise have to check.
Elaboration elaborate_countermodel(const FlatEntailment *entailment, const Model *model);
