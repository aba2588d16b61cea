// The full prover's proofs and countermodels as text.
#pragma once

#include "entail/calculus/inference.h"
#include "report/text.h"

// Prints the summaries and the lemmas in use, an inference a line. `names` are those of the first
// slots of the statement.
void evidence_print_argument(TextOutput out, const Argument *argument, const Strings *names);

// Prints the named slots of a heap of constants, and its chunks by the names in their layouts.
void evidence_print_model(TextOutput out, const Heap *model, const Strings *names);
