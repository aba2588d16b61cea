// Binary reachability. If a run came to the cut infinitely often by recurring edges, then each two
// of those visits would be ranked by one of finitely many sums. By Ramsey's theorem one sum would
// rank all pairs among infinitely many of them, and so fall from 0 or more for ever (Podelski and
// Rybalchenko, LICS 2004).
#include "kernel/ranking_summaries.h"

#include "arith/arith.h"

typedef struct {
  Arena *arena;
  const CaseGraph *graph;
  const RankingStep *step;
  int cut;
  Terms saved;            // new variables, which no edge can capture
  VEC(Summary) summaries; // over those
} Closure;

static bool rename_summaries(Closure *closure) {
  const RankingStep *step = closure->step;
  TermMap renaming = {0};
  vec_each (variable, &step->saved) {
    vec_push(closure->arena, &closure->saved, term_fresh(SORT_INTEGER));
    term_map_set(closure->arena, &renaming, *variable, *vec_last(&closure->saved));
  }
  vec_each (given, &step->summaries) {
    if (given->index < 0 || given->index >= closure->graph->cases.count) return false;
    Summary summary = {given->index, {0}};
    vec_each (fact, &given->facts) {
      const TermNode *node = term_node(*fact);
      if (!*fact || node->kind == TERM_SUM || !arith_is_numeric(*fact)) return false;
      for (int i = 0; i < node->count; i++)
        if (!terms_contain(&step->saved, node->monomials[i].variable) &&
            !terms_contain(case_variables(closure->graph, given->index),
                           node->monomials[i].variable))
          return false;
      vec_push(closure->arena, &summary.facts, term_substitute(*fact, &renaming));
    }
    vec_push(closure->arena, &closure->summaries, summary);
  }
  return true;
}

static bool is_summarised(const Closure *closure, const Edge *edge, const Terms *facts) {
  vec_each (summary, &closure->summaries) {
    bool holds = summary->index == edge->target;
    for (int i = 0; i < summary->facts.count && holds; i++)
      holds = arith_entails(facts, edge_after(closure->graph, edge, summary->facts.items[i]));
    if (holds) return true;
  }
  return false;
}

static bool is_closed_from(const Closure *closure, const Summary *summary) {
  vec_each (edge, &closure->graph->edges) {
    if (!edge->recurs || edge->source != summary->index) continue;
    Terms facts = edge->facts;
    vec_unshare(closure->arena, &facts);
    vec_each (fact, &summary->facts) vec_push(closure->arena, &facts, *fact);
    if (!arith_contradictory(&facts) && !is_summarised(closure, edge, &facts)) return false;
  }
  return true;
}

static bool is_ranked(const Closure *closure, const Summary *summary) {
  vec_each (claim, &closure->step->claims) {
    Term before = case_instantiate(closure->graph, closure->cut, &closure->saved, claim->term);
    if (claim->index == closure->cut &&
        arith_entails(&summary->facts, term_le(TERM_ZERO, before)) &&
        arith_entails(&summary->facts, term_lt(claim->term, before)))
      return true;
  }
  return false;
}

bool summaries_check(const CaseGraph *graph, const RankingStep *step) {
  Closure closure = {arena_new(), graph, step, .cut = step->claims.items[0].index};
  const Terms *variables = case_variables(graph, closure.cut);
  bool holds = step->saved.count == variables->count && rename_summaries(&closure);
  Summary empty_path = {closure.cut, {0}};
  for (int i = 0; i < variables->count && holds; i++)
    vec_push(closure.arena, &empty_path.facts,
             term_eq(closure.saved.items[i], variables->items[i]));
  holds = holds && is_closed_from(&closure, &empty_path);
  vec_each (summary, &closure.summaries)
    holds = holds && is_closed_from(&closure, summary) &&
            (summary->index != closure.cut || is_ranked(&closure, summary));
  arena_free(closure.arena);
  return holds;
}
