// The only source of the verdicts "proved" and "refuted".
#pragma once

#include "kernel/check.h"
#include "kernel/ranking.h"

// Judges a checked claim of safety. `ranking` is needed if the task asks for progress, and
// `dead_edges` if the proof leaves out a branch; either may be NULL. Texts of contracts and reasons
// are left unset.
Judgement judge_proof(Arena *arena, const Checked *safety, const Ranking *ranking,
                      const Checked *dead_edges);

// Likewise for a precondition with several cases, each of which has its proof and its ranking.
Judgement judge_cases(Arena *arena, const Proofs *cases, const Ranking *const *rankings,
                      const Checked *dead_edges);

// Refuted if the input, replayed in the interpreter, violates a property of the task.
Judgement judge_input(Arena *arena, const Task *task, const Input *input, Budget *budget);

// Refuted if a claim of divergence was checked, its cycles all leave one debt unpaid, and the
// interpreter, too, runs its script without end for as long as the budget lasts. The claim's task
// is a whole program even if the script is that of a call. `ranking`, which may be NULL, clears
// the loops that end of the blame.
Judgement judge_divergence(Arena *arena, const Checked *divergence, const Ranking *ranking,
                           Budget *budget);

// Unknown, for that reason.
Judgement judge_unknown(Arena *arena, const Task *task, const Finding *reason);
