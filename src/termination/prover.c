#include "termination/prover.h"

enum { STEPS_PER_QUERY = 600 };

bool prover_charge(Prover *prover, int queries) {
  return budget_spend(&prover->budget, STEPS_PER_QUERY * (int64_t)queries);
}

bool prover_apply(Prover *prover, const RankingStep *step) {
  size_t used = arena_used(prover->graph.arena);
  bool accepted = case_graph_apply(&prover->graph, step);
  // The kernel allocates a list of facts for about every query that it makes.
  budget_spend(&prover->budget, 8 * (int64_t)(arena_used(prover->graph.arena) - used) +
                                    8 * (int64_t)prover->graph.edges.count);
  if (!accepted) return false;
  RankingStep kept = *step;
  vec_unshare(prover->arena, &kept.claims);
  vec_push(prover->arena, &prover->ranking.steps, kept);
  return true;
}

bool prover_apply_measure(Prover *prover, const Component *component, const RankingStep *step) {
  prover_charge(prover, 2 * component->edges.count);
  if (!prover_apply(prover, step)) return false;
  vec_each (index, &component->edges)
    if (!prover->graph.edges.items[*index].recurs) return true;
  prover->ranking.steps.count--;
  return false;
}

Prover prover_save(const Prover *prover) {
  Prover saved = *prover;
  saved.graph = case_graph_copy(&prover->graph);
  return saved;
}

void prover_restore(Prover *prover, const Prover *saved) {
  prover->graph = saved->graph;
  prover->ranking.steps.count = saved->ranking.steps.count;
}

Components prover_components(const Prover *prover, const Ints *cases) {
  const CaseGraph *graph = &prover->graph;
  Arena *arena = graph->arena, *scratch = arena_new();
  Component *by_number = arena_array(scratch, Component, graph->cases.count);
  for (int i = 0; i < cases->count; i++)
    vec_push(arena, &by_number[graph->components[cases->items[i]]].cases, cases->items[i]);
  for (int i = 0; i < graph->edges.count; i++) {
    Component *component = &by_number[graph->components[graph->edges.items[i].source]];
    if (graph->edges.items[i].recurs && component->cases.count)
      vec_push(arena, &component->edges, i);
  }
  Components components = {0};
  for (int i = 0; i < graph->cases.count; i++)
    if (by_number[i].edges.count) vec_push(arena, &components, by_number[i]);
  arena_free(scratch);
  return components;
}

Ints prover_region(const Prover *prover, const Ints *cases, int first_new) {
  Ints region = *cases;
  region.capacity = region.count;
  for (int i = first_new; i < prover->graph.cases.count; i++)
    vec_push(prover->graph.arena, &region, i);
  return region;
}

bool term_is_over(Term term, const Terms *variables) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (!terms_contain(variables, node->monomials[i].variable)) return false;
  return node->count > 0 && !node->root && node->kind != TERM_CALLBACK;
}
