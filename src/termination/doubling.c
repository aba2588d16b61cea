#include "termination/doubling.h"

// The one variable of the edge's source that a variable of its target depends on, or TERM_NONE.
static Term origin(const CaseGraph *graph, const Edge *edge, Term variable, Num *factor) {
  const TermNode *update = term_node(edge_after(graph, edge, variable));
  Term found = TERM_NONE;
  for (int i = 0; i < update->count; i++) {
    if (!terms_contain(case_variables(graph, edge->source), update->monomials[i].variable))
      continue;
    if (found) return TERM_NONE;
    found = update->monomials[i].variable;
    *factor = update->monomials[i].coefficient;
  }
  return found;
}

// Follows a variable of the first case back through the others. False unless it reaches them all
// and is doubled on the way.
static bool trace(const CaseGraph *graph, const Component *component, Term *variables) {
  bool is_doubled = false;
  for (bool grew = true; grew;) {
    grew = false;
    vec_each (index, &component->edges) {
      const Edge *edge = &graph->edges.items[*index];
      if (!variables[edge->target]) continue;
      Num factor;
      Term earlier = origin(graph, edge, variables[edge->target], &factor);
      if (!earlier) return false;
      is_doubled |= num_is(num_and(factor, num(1)), 0);
      grew |= !variables[edge->source];
      variables[edge->source] = earlier;
      if (variables[edge->target] != earlier && edge->source == edge->target) return false;
    }
  }
  return is_doubled;
}

// Shifting in zeros leads to 0, and shifting in ones to -1.
static bool try_widths(Prover *prover, const Component *component, const Term *variables) {
  for (int filler = 0; filler <= 1; filler++) {
    RankingStep step = {.rule = RANKING_DOUBLING};
    vec_each (index, &component->cases)
      vec_push(prover->graph.arena, &step.claims,
               (RankingClaim){.index = *index, .term = term_plus(variables[*index], filler)});
    for (step.bits = 8; step.bits <= WIDEST_INTEGER; step.bits *= 2)
      if (prover_apply_measure(prover, component, &step)) return true;
  }
  return false;
}

bool doubling_prove(Prover *prover, const Component *component) {
  const CaseGraph *graph = &prover->graph;
  int first = component->cases.items[0];
  Term *variables = arena_array(graph->arena, Term, graph->cases.count);
  vec_each (variable, case_variables(graph, first)) {
    vec_each (index, &component->cases) variables[*index] = TERM_NONE;
    variables[first] = *variable;
    if (!budget_spend(&prover->budget, 60 * (int64_t)component->edges.count)) break;
    if (trace(graph, component, variables) && try_widths(prover, component, variables)) return true;
  }
  return false;
}
