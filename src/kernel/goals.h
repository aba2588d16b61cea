// The only source of verdicts on verification conditions.
#pragma once

#include "kernel/verdict.h"
#include "vc/vc.h"

// Proved if every goal is. A goal that fails is no counterexample, so it leaves the unit unknown.
Judgement goals_judge(FoLogic *logic, ProveSolvers *solvers, const VcUnit *unit,
                      const Function *function);
