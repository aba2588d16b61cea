// Frames as parts of conclusions, so that Coq needs only exact entailments.
#pragma once

#include "certify/branch.h"

// At an axiom of an inexact entailment with one conclusion: frames what is left over, and adds to
// `framed` the product of that and the conclusion. Returns its index. `variables` and `witnesses`
// are the values here of the conclusion's variables; the latter gets those of the frame too.
int frame_conclude(Branch *branch, const FlatEntailment *entailment, const Term *variables,
                   Terms *witnesses, FlatEntailment *framed);
