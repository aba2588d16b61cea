// The only source of verdicts on heap contracts with data.
#pragma once

#include "kernel/verdict.h"
#include "vc/separation/verify.h"

// Proved if symbolic execution meets the function's contract, or if the lemma that it stands for
// follows. `assumed` gets the axioms and the contracts without a body that this rests on. A failure
// is no counterexample, so it leaves the function unknown; `could_try_harder` then tells whether
// the slow attempts may help.
Judgement separation_judge(SepTheory *theory, const Function *function, Properties properties,
                           bool tries_hard, bool *could_try_harder);
