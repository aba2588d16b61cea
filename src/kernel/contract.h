// The only source of the verdict "proved" on ACSL annotations.
#pragma once

#include "kernel/verdict.h"
#include "vc/c/unit.h"

// Gives each recursive function of the logic its definition, if its recursion is seen to end.
void contract_admit_definitions(ProveSolvers *solvers, CTheory *theory);

// Which obligations of a unit are proved so far.
typedef struct ContractProgress ContractProgress;
ContractProgress *contract_progress_new(const CUnit *unit, const Function *function);

// Goes on with those that are left. Proved if every one is. One that fails is no counterexample, so
// it leaves the function unknown. With `is_brief`, stops at the first that short attempts miss.
Judgement contract_prove_unit(ProveSolvers *solvers, ContractProgress *progress, bool is_brief);

// A function with no contract is proved for the calls that this one makes, if this one is proved
// and goes through its code.
Judgement contract_judge_helper(const ContractProgress *progress, const Function *helper);
