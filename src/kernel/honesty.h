// The rules that an inferred precondition must meet, so that a proof under it means something.
#pragma once

#include "kernel/check.h"

// A bound this wide is an integer type's range; a size must be able to pass it.
enum { NARROWEST_RANGE = (1 << 15) - 2 };

// Why the precondition is not honest, or NULL. It must have a model and leave the size of every
// structure open. A bound that it puts on a number must be a capacity or a range in the code.
const char *honesty_of_precondition(Arena *arena, const Task *task, const Heap *pre);

// Anything but its globals.
bool precondition_asks_for_something(const Heap *pre);

// Whether the fact bounds nothing, except by a capacity or a range.
bool honesty_allows_fact(const Task *task, Term fact);

// Likewise, and stricter where the precondition shows what the fact is about.
bool honesty_allows_fact_of(const Task *task, const Heap *pre, Term fact);

// Likewise for another case of the first proof's precondition. It may make pointers null or equal,
// but keeps the first case's bounds on numbers, and lets each loop that it enters go round.
const char *honesty_of_further_case(Arena *arena, const Checked *first, const Checked *further);

// Whether some case lets the function's own static variables have their initial values, which no
// caller can change.
bool honesty_admits_first_call(Arena *arena, const Proofs *cases);

// A branch that all the cases rule out, other than to a failed assertion, or NULL. `dead_edges`, if
// given, is a proof of CLAIM_DEAD_EDGES and excuses the branches that no input takes.
const Instruction *honesty_excluded_branch(const Proofs *cases, const Checked *dead_edges);

// Whether the code from `pc` does nothing but fail an assertion.
bool code_only_fails(const Program *program, const Function *function, int pc);

// Whether the code asserts that something equals the constant; or with NULL, that two things are
// equal.
bool code_asserts_equality(const Task *task, const Num *constant, bool of_pointers);
