// The premises of RANKING_TRANSITION_INVARIANT.
#pragma once

#include "kernel/ranking.h"

// The step's claims must be well formed, and there must be one.
bool summaries_check(const CaseGraph *graph, const RankingStep *step);
