// Abstract interpretation over the cases, with the edges from other cases as entries.
#include "termination/invariants.h"

#include "arith/hull.h"

enum { QUERIES_PER_JOINED_FACT = 3 };

typedef struct {
  bool is_studied, is_reached, has_changed;
  int rounds;
  Terms facts, hints;
} Knowledge;

typedef struct {
  Prover *prover;
  Arena *arena;
  Knowledge *cases;
} Analysis;

// The edge's facts and all that is known so far of its source.
static Terms facts_on(const Analysis *analysis, const Edge *edge) {
  Terms facts = edge->facts;
  facts.capacity = facts.count;
  vec_each (fact, &analysis->cases[edge->source].facts) terms_add(analysis->arena, &facts, *fact);
  return facts;
}

static bool establishes(const Analysis *analysis, const Edge *edge, const Terms *facts,
                        const Terms *wanted) {
  prover_charge(analysis->prover, wanted->count);
  for (int i = 0; i < wanted->count; i++)
    if (!arith_entails(facts, edge_after(&analysis->prover->graph, edge, wanted->items[i])))
      return false;
  return true;
}

static void follow(Analysis *analysis, const Edge *edge) {
  Knowledge *target = &analysis->cases[edge->target];
  Terms facts = facts_on(analysis, edge);
  prover_charge(analysis->prover, 2);
  if (arith_contradictory(&facts)) return;
  if (target->is_reached && establishes(analysis, edge, &facts, &target->facts)) return;
  const Terms *variables = case_variables(&analysis->prover->graph, edge->target);
  Terms image = hull_image(analysis->arena, &facts, variables, edge->updates);
  prover_charge(analysis->prover,
                QUERIES_PER_JOINED_FACT * (image.count + target->facts.count) + facts.count);
  target->facts = target->is_reached ? hull_join(analysis->arena, &target->facts, &image, variables,
                                                 &(Hints){.facts = target->hints}, target->rounds++)
                                     : image;
  target->is_reached = target->has_changed = true;
}

// Guards tell where loops stop, and the amounts by which they move tell whether they progress.
static void collect_hints(Analysis *analysis, const Edge *edge) {
  const CaseGraph *graph = &analysis->prover->graph;
  const Terms *variables = case_variables(graph, edge->source);
  Terms *hints = &analysis->cases[edge->source].hints;
  for (int i = 0; i < edge->facts.count; i++) {
    Term fact = edge->facts.items[i];
    if (!term_is_over(fact, variables) || fact_is_type_range(fact)) continue;
    terms_add(analysis->arena, hints, fact);
    if (variables != case_variables(graph, edge->target)) continue;
    Term sum = term_operand(fact), fall = term_subtract(sum, edge_after(graph, edge, sum));
    if (term_is_over(fall, variables)) terms_add(analysis->arena, hints, term_lt(TERM_ZERO, fall));
  }
}

static bool reach_fixed_point(Analysis *analysis) {
  const CaseGraph *graph = &analysis->prover->graph;
  for (int i = 0; i < graph->edges.count; i++)
    if (analysis->cases[graph->edges.items[i].source].is_studied)
      collect_hints(analysis, &graph->edges.items[i]);
  for (bool again = true; again;) {
    again = false;
    for (int source = 0; source < graph->cases.count; source++) {
      if (!analysis->cases[source].has_changed) continue;
      analysis->cases[source].has_changed = false;
      again = true;
      for (int i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.items[i];
        if (edge->source == source && analysis->cases[edge->target].is_studied)
          follow(analysis, edge);
        if (budget_exhausted(&analysis->prover->budget)) return false;
      }
    }
  }
  return true;
}

bool strengthen_invariants(Prover *prover, const Ints *cases) {
  const CaseGraph *graph = &prover->graph;
  Analysis analysis = {prover, arena_new(), NULL};
  analysis.cases = arena_array(analysis.arena, Knowledge, graph->cases.count);
  for (int i = 0; i < cases->count; i++)
    analysis.cases[cases->items[i]].is_studied = !graph->cases.items[cases->items[i]].initial;
  for (int i = 0; i < graph->cases.count; i++)
    analysis.cases[i].has_changed = !analysis.cases[i].is_studied;
  RankingStep step = {.rule = RANKING_INVARIANT};
  bool is_stable = reach_fixed_point(&analysis);
  for (int i = 0; i < graph->cases.count && is_stable; i++) {
    Knowledge *known = &analysis.cases[i];
    if (known->is_studied && !known->is_reached)
      vec_push(analysis.arena, &known->facts, TERM_FALSE);
    vec_each (fact, &known->facts)
      if (!arith_entails(&graph->cases.items[i].facts, *fact))
        vec_push(analysis.arena, &step.claims, (RankingClaim){.index = i, .term = *fact});
  }
  bool strengthened = prover_apply(prover, &step);
  arena_free(analysis.arena);
  return strengthened;
}
