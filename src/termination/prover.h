// The state of a search for a termination argument. Each step goes through the kernel as it is
// proposed, so the search always works on the graph that the checker will see.
#pragma once

#include "base/budget.h"
#include "kernel/ranking.h"

typedef struct {
  Arena *arena; // of the argument; the graph has its own
  CaseGraph graph;
  Ranking ranking;
  Budget budget; // in the steps of src/arith, each about one multiplication
} Prover;

// A strongly connected set of cases, and the recurring edges between them.
typedef struct {
  Ints cases, edges;
} Component;

typedef VEC(Component) Components;

// Adds the step to the argument if the kernel accepts it.
bool prover_apply(Prover *prover, const RankingStep *step);

// Likewise for a descent or a doubling, but only if an edge of the component ceases to recur.
bool prover_apply_measure(Prover *prover, const Component *component, const RankingStep *step);

// Takes back the steps made since `saved` was copied from the prover by prover_save.
Prover prover_save(const Prover *prover);
void prover_restore(Prover *prover, const Prover *saved);

// The components that have edges and lie among those cases.
Components prover_components(const Prover *prover, const Ints *cases);

// The cases, and all those numbered from `first_new` on.
Ints prover_region(const Prover *prover, const Ints *cases, int first_new);

// Charges for a number of queries to src/arith. False once the budget is used up.
bool prover_charge(Prover *prover, int queries);

// Whether `sum + slack >= 0` is so far from binding that it is likely the range of a type.
static inline bool slack_is_vast(Num slack) {
  return num_sign(slack) > 0 && num_bit_length(slack) > 24;
}

static inline bool fact_is_type_range(Term fact) {
  return term_kind(fact) == TERM_NONNEGATIVE && slack_is_vast(term_constant(fact));
}

// Whether the term mentions nothing but the variables, and at least one of them.
bool term_is_over(Term term, const Terms *variables);
