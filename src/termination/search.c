// Ranks each component with linear functions for as long as that removes edges. What remains is
// refined in each known way, to greater and greater depths, until some way ranks all its pieces.
// Terminator comes before the deep refinements, whose arguments are hard to read.
#include "termination/search.h"

#include "termination/counting.h"
#include "termination/doubling.h"
#include "termination/invariants.h"
#include "termination/refine.h"
#include "termination/synthesis.h"
#include "termination/terminator.h"

#include <glib.h>

enum { PHASE_LIMIT = 4, PHASED_EDGE_LIMIT = 24 };

// In the caller's steps, for one component at one level of effort.
enum { RANKING_ALLOWANCE = 200000, REFINING_ALLOWANCE = 50000, STEPS_PER_CALLER_STEP = 256 };

// How hard to try.
typedef struct {
  int refinements;  // how many may be stacked
  int phases;       // of a nested ranking
  bool with_ranges; // whether a ranking may rest on the range of a type
  bool with_terminator;
} Effort;

static bool prove_component(Prover *prover, const Component *component, Effort effort);

// Proving one component renumbers edges, so each is looked up afresh. Unless `persists` is set,
// stops at the first that fails.
static bool prove_region(Prover *prover, const Ints *cases, Effort effort, bool persists) {
  Components components = prover_components(prover, cases);
  int steps = prover->ranking.steps.count;
  bool proved = true;
  vec_each (component, &components) {
    if (!proved && !persists) break;
    proved &= prover->ranking.steps.count == steps
                  ? prove_component(prover, component, effort)
                  : prove_region(prover, &component->cases, effort, persists);
  }
  return proved;
}

static bool is_cyclic(const CaseGraph *graph, const Component *component, int index) {
  for (int i = 0; i < component->edges.count; i++) {
    const Edge *edge = &graph->edges.items[component->edges.items[i]];
    if (edge->source == index && edge->recurs) return true;
  }
  return false;
}

// An outer loop's function has a value within the inner loops too, but says nothing about them.
static void mark_incidental_claims(const CaseGraph *graph, const Component *component,
                                   RankingStep *step) {
  bool ends_a_loop = false;
  vec_each (claim, &step->claims) {
    claim->incidental = is_cyclic(graph, component, claim->index);
    ends_a_loop |= !claim->incidental;
  }
  vec_each (claim, &step->claims) {
    claim->incidental &= ends_a_loop;
    for (int i = 0; i < component->edges.count; i++) {
      const Edge *edge = &graph->edges.items[component->edges.items[i]];
      if (edge->source == claim->index && !edge->recurs &&
          case_variables(graph, edge->source) == case_variables(graph, edge->target))
        claim->incidental = false;
    }
  }
}

static bool descend(Prover *prover, const Component *component, const Term *functions) {
  if (!functions) return false;
  RankingStep step = {.rule = RANKING_DESCENT};
  for (int i = 0; i < component->cases.count; i++)
    vec_push(prover->graph.arena, &step.claims,
             (RankingClaim){.index = component->cases.items[i], .term = functions[i]});
  if (!prover_apply_measure(prover, component, &step)) return false;
  mark_incidental_claims(&prover->graph, component, vec_last(&prover->ranking.steps));
  return true;
}

static bool descend_linearly(Prover *prover, const Component *component, bool with_ranges) {
  return descend(prover, component, counting_guess(prover, component, with_ranges)) ||
         descend(prover, component, synthesize(prover, component, 1, with_ranges));
}

// The first function of a nested ranking always falls. While it is not negative it ranks the
// component, and from then on the remaining phases do.
static bool prove_in_phases(Prover *prover, const Component *component, Effort effort) {
  const Term *functions = NULL;
  int phases = 1;
  while (!functions && phases < effort.phases && component->edges.count <= PHASED_EDGE_LIMIT)
    functions = synthesize(prover, component, ++phases, false);
  if (!functions) return false;
  Prover saved = prover_save(prover);
  RankingStep step = {.rule = RANKING_SPLIT_CASES};
  for (int i = 0; i < component->cases.count; i++)
    vec_push(prover->graph.arena, &step.claims,
             (RankingClaim){.index = component->cases.items[i],
                            .term = term_le(TERM_ZERO, functions[i])});
  if (prover_apply(prover, &step)) {
    Ints region = prover_region(prover, &component->cases, saved.graph.cases.count);
    effort.phases = phases - (component->edges.count == 1);
    if (prove_region(prover, &region, effort, false)) return true;
  }
  prover_restore(prover, &saved);
  return false;
}

static bool prove_by_refining(Prover *prover, const Component *component, Effort effort) {
  bool (*const refinements[])(Prover *, const Component *) = {refine_by_guards, refine_by_arrival,
                                                              refine_by_trends, refine_by_order};
  effort.refinements--;
  for (size_t i = 0; i < G_N_ELEMENTS(refinements) && !budget_exhausted(&prover->budget); i++) {
    Prover saved = prover_save(prover);
    if (refinements[i](prover, component)) {
      Ints region = prover_region(prover, &component->cases, saved.graph.cases.count);
      if (prover_components(prover, &region).count) strengthen_invariants(prover, &region);
      if (prove_region(prover, &region, effort, false)) return true;
    }
    prover_restore(prover, &saved);
  }
  return false;
}

static bool has_type_ranges(const CaseGraph *graph, const Component *component) {
  for (int i = 0; i < component->edges.count; i++)
    vec_each (fact, &graph->edges.items[component->edges.items[i]].facts)
      if (fact_is_type_range(*fact)) return true;
  return false;
}

// Keeps the linear steps that it makes even if it fails.
static bool prove_component(Prover *prover, const Component *component, Effort effort) {
  if (budget_exhausted(&prover->budget)) return false;
  if (descend_linearly(prover, component, false) || refine_edges(prover, component) ||
      (effort.with_ranges && has_type_ranges(&prover->graph, component) &&
       descend_linearly(prover, component, true)) ||
      doubling_prove(prover, component) ||
      (effort.with_terminator && terminator_prove_cut(prover, component)))
    return prove_region(prover, &component->cases, effort, effort.refinements == 0);
  return prove_in_phases(prover, component, effort) ||
         (effort.refinements > 0 && prove_by_refining(prover, component, effort));
}

// Gives each component an allowance of its own, so that a hopeless one does not starve the others.
static bool prove_all(Prover *prover, Effort effort, Budget *budget) {
  Ints all = prover_region(prover, &(Ints){0}, 0);
  Components components = prover_components(prover, &all);
  bool proved = true;
  vec_each (component, &components) {
    int64_t allowance = effort.refinements ? REFINING_ALLOWANCE : RANKING_ALLOWANCE;
    allowance = MIN(allowance, budget->steps) * STEPS_PER_CALLER_STEP;
    prover->budget.steps = allowance;
    proved &= prove_region(prover, &component->cases, effort, true);
    budget_spend(budget, (allowance - prover->budget.steps) / STEPS_PER_CALLER_STEP);
  }
  return proved;
}

static void strengthen_all(Prover *prover, Budget *budget) {
  Ints all = prover_region(prover, &(Ints){0}, 0);
  int64_t allowance = MIN(REFINING_ALLOWANCE, budget->steps) * STEPS_PER_CALLER_STEP;
  prover->budget.steps = allowance;
  strengthen_invariants(prover, &all);
  budget_spend(budget, (allowance - prover->budget.steps) / STEPS_PER_CALLER_STEP);
}

const Ranking *termination_search(Arena *arena, const System *system, Budget *budget) {
  Arena *scratch = arena_new();
  Prover prover = {.arena = arena, .graph = case_graph_new(scratch, system)};
  const Effort efforts[] = {{.phases = PHASE_LIMIT},
                            {.refinements = 1, .phases = 2},
                            {.phases = 1, .with_ranges = true},
                            {.phases = 1, .with_ranges = true, .with_terminator = true},
                            {.refinements = 2, .phases = 2, .with_ranges = true},
                            {.refinements = 3, .phases = 2, .with_ranges = true},
                            {.refinements = 5, .phases = 1, .with_ranges = true}};
  bool proved = prove_all(&prover, (Effort){.phases = 1}, budget);
  if (!proved) strengthen_all(&prover, budget);
  for (size_t i = 0; i < G_N_ELEMENTS(efforts) && !proved; i++)
    proved = prove_all(&prover, efforts[i], budget);
  arena_free(scratch);
  return arena_copy(arena, &prover.ranking, sizeof(Ranking));
}
