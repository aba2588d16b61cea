// The only source of verdicts on verification conditions.
#pragma once

#include "kernel/verdict.h"
#include "vc/vc.h"

// Proved if every goal is. A goal that fails is no counterexample, so it leaves the unit unknown.
// The verdict holds only if the unit's needs are proved too, to which this adds what its proofs
// used.
Judgement goals_judge(FoLogic *logic, ProveSolvers *solvers, VcUnit *unit,
                      const Function *function);
