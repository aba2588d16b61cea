// Proofs of the predicates' summaries, for coq/Summaries.v.
#pragma once

#include "certify/branch.h"

// A `summarised` for each of the theory's first `count` symbols.
json_t *summaries_prove(Transcript *transcript, int count);
