#include "kernel/ranking.h"

#include "arith/arith.h"
#include "ir/graph.h"
#include "kernel/ranking_summaries.h"

#include <assert.h>

// Lists of facts are shared between cases, edges and copies of the graph, so never change in place.
static Terms conjoin(Arena *arena, Terms facts, const Term *added, int count) {
  facts.capacity = facts.count;
  for (int i = 0; i < count; i++) terms_add(arena, &facts, added[i]);
  return facts;
}

typedef struct {
  const Terms *variables, *values;
} Assignment;

static Term assigned_value(void *context, Term variable) {
  const Assignment *assignment = context;
  for (int i = 0; i < assignment->variables->count; i++)
    if (assignment->variables->items[i] == variable) return assignment->values->items[i];
  return TERM_NONE;
}

Term case_instantiate(const CaseGraph *graph, int index, const Terms *values, Term term) {
  return term_rewrite(term, assigned_value, &(Assignment){case_variables(graph, index), values});
}

Term edge_after(const CaseGraph *graph, const Edge *edge, Term term) {
  return case_instantiate(graph, edge->target, edge->updates, term);
}

// Adds the edge, further guarded by a fact, unless that makes it impossible.
static void add_edge(CaseGraph *graph, Edge edge, Term fact) {
  if (arith_entails(&edge.facts, term_not(fact))) return;
  if (fact != TERM_TRUE) edge.facts = conjoin(graph->arena, edge.facts, &fact, 1);
  vec_push(graph->arena, &graph->edges, edge);
}

static void remove_unreachable_edges(CaseGraph *graph, Arena *scratch) {
  Graph all = graph_new(scratch, graph->cases.count);
  vec_each (edge, &graph->edges) vec_push(scratch, &all.successors[edge->source], edge->target);
  bool *reached = arena_array(scratch, bool, all.count);
  Ints pending = {0};
  for (int i = 0; i < all.count; i++)
    if (graph->cases.items[i].initial) vec_push(scratch, &pending, i);
  while (pending.count) {
    int index = pending.items[--pending.count];
    if (reached[index]) continue;
    reached[index] = true;
    vec_each (next, &all.successors[index]) vec_push(scratch, &pending, *next);
  }
  int kept = 0;
  vec_each (edge, &graph->edges)
    if (reached[edge->source]) graph->edges.items[kept++] = *edge;
  graph->edges.count = kept;
}

// A run ends up among the recurring edges, and so within one of their strongly connected
// components.
static void settle(CaseGraph *graph) {
  Arena *scratch = arena_new();
  remove_unreachable_edges(graph, scratch);
  Graph recurring = graph_new(scratch, graph->cases.count);
  vec_each (edge, &graph->edges)
    if (edge->recurs) vec_push(scratch, &recurring.successors[edge->source], edge->target);
  graph->components = arena_copy(graph->arena, graph_cycles(scratch, &recurring).component,
                                 sizeof(int) * (size_t)recurring.count);
  vec_each (edge, &graph->edges)
    edge->recurs &= graph->components[edge->source] == graph->components[edge->target];
  arena_free(scratch);
}

static bool is_impossible(const Edge *edge) {
  return edge->recurs && arith_contradictory(&edge->facts);
}

CaseGraph case_graph_new(Arena *arena, const System *system) {
  CaseGraph graph = {.arena = arena, .system = system};
  for (int i = 0; i < system->locations.count; i++)
    vec_push(arena, &graph.cases, (Case){i, i == 0, system->locations.items[i].invariant});
  for (int i = 0; i < system->transitions.count; i++) {
    const Transition *step = &system->transitions.items[i];
    assert(step->updates.count == case_variables(&graph, step->target)->count);
    Edge edge = {
        step->source, step->target, &step->updates,
        conjoin(arena, graph.cases.items[step->source].facts, step->guard.items, step->guard.count),
        !step->is_excused};
    if (!is_impossible(&edge)) vec_push(arena, &graph.edges, edge);
  }
  settle(&graph);
  return graph;
}

CaseGraph case_graph_copy(const CaseGraph *graph) {
  CaseGraph copy = *graph;
  vec_unshare(copy.arena, &copy.cases);
  vec_unshare(copy.arena, &copy.edges);
  return copy;
}

// Replaces an edge by its parts with and without the fact. The caller removes the original.
static void add_parts(CaseGraph *graph, Edge with, Edge without, Term fact) {
  add_edge(graph, with, fact);
  add_edge(graph, without, term_not(fact));
}

static void split_case(CaseGraph *graph, int index, Term fact) {
  Case rest = graph->cases.items[index];
  int other = graph->cases.count;
  graph->cases.items[index].facts = conjoin(graph->arena, rest.facts, &fact, 1);
  rest.facts = conjoin(graph->arena, rest.facts, (Term[]){term_not(fact)}, 1);
  vec_push(graph->arena, &graph->cases, rest);
  for (int i = graph->edges.count - 1; i >= 0; i--) {
    Edge edge = graph->edges.items[i], moved = edge;
    if (edge.source != index) continue;
    vec_remove(&graph->edges, i);
    moved.source = other;
    add_parts(graph, edge, moved, fact);
  }
  for (int i = graph->edges.count - 1; i >= 0; i--) {
    Edge edge = graph->edges.items[i], moved = edge;
    if (edge.target != index) continue;
    vec_remove(&graph->edges, i);
    moved.target = other;
    add_parts(graph, edge, moved, edge_after(graph, &edge, fact));
  }
}

// The terms that a step claims of each of `count` cases or edges.
static Terms *claims_by_index(Arena *arena, const RankingStep *step, int count) {
  Terms *lists = arena_array(arena, Terms, count);
  for (int i = 0; i < step->claims.count; i++)
    vec_push(arena, &lists[step->claims.items[i].index], step->claims.items[i].term);
  return lists;
}

static bool split_edges(CaseGraph *graph, const RankingStep *step) {
  const Terms *facts = claims_by_index(graph->arena, step, graph->edges.count);
  for (int i = graph->edges.count - 1; i >= 0; i--) {
    if (!facts[i].count) continue;
    Edge edge = graph->edges.items[i];
    vec_remove(&graph->edges, i);
    add_parts(graph, edge, edge, facts[i].items[0]);
  }
  return true;
}

static bool separate(CaseGraph *graph, const RankingStep *step) {
  int index = step->separated, copy = graph->cases.count;
  for (int i = 0; i < step->claims.count; i++)
    if (graph->edges.items[step->claims.items[i].index].target != index) return false;
  for (int i = 0; i < step->claims.count; i++)
    graph->edges.items[step->claims.items[i].index].target = copy;
  Case copied = graph->cases.items[index];
  copied.initial = false;
  vec_push(graph->arena, &graph->cases, copied);
  for (int i = graph->edges.count - 1; i >= 0; i--) {
    Edge edge = graph->edges.items[i];
    if (edge.source != index) continue;
    edge.source = copy;
    vec_push(graph->arena, &graph->edges, edge);
  }
  return true;
}

static bool assume_invariant(CaseGraph *graph, const RankingStep *step) {
  const Terms *facts = claims_by_index(graph->arena, step, graph->cases.count);
  CaseGraph next = case_graph_copy(graph);
  for (int i = 0; i < next.cases.count; i++) {
    Case *place = &next.cases.items[i];
    for (int j = 0; j < facts[i].count && place->initial; j++)
      if (!arith_entails(&place->facts, facts[i].items[j])) return false;
    place->facts = conjoin(next.arena, place->facts, facts[i].items, facts[i].count);
  }
  next.edges.count = 0;
  vec_each (old, &graph->edges) {
    Edge edge = *old;
    const Terms *before = &facts[edge.source], *after = &facts[edge.target];
    edge.facts = conjoin(next.arena, edge.facts, before->items, before->count);
    if (before->count && arith_contradictory(&edge.facts)) continue;
    for (int j = 0; j < after->count; j++)
      if (!arith_entails(&edge.facts, edge_after(graph, &edge, after->items[j]))) return false;
    vec_push(next.arena, &next.edges, edge);
  }
  *graph = next;
  return true;
}

// What an edge does to a measure.
typedef enum { TREND_MAY_RISE, TREND_NO_RISE, TREND_BOUNDED_FALL } Trend;

static Trend trend_of_value(const Edge *edge, Term before, Term after) {
  if (!arith_entails(&edge->facts, term_lt(after, before)))
    return arith_entails(&edge->facts, term_le(after, before)) ? TREND_NO_RISE : TREND_MAY_RISE;
  return arith_entails(&edge->facts, term_le(TERM_ZERO, before)) ? TREND_BOUNDED_FALL
                                                                 : TREND_NO_RISE;
}

// The measure is how many of the sum's low bits lie above its trailing zeros.
static Trend trend_of_bits(const Edge *edge, Term before, Term after, int bits) {
  if (term_is_constant(before)) return TREND_MAY_RISE;
  const Monomial *first = term_node(before)->monomials;
  Num factor = num_quotient(term_coefficient(after, first->variable), first->coefficient);
  const TermNode *rest = term_node(term_add_scaled(after, num_negate(factor), before));
  Num modulus = num_power_of_two(bits), common = num_gcd(rest->constant, modulus);
  for (int i = 0; i < rest->count; i++) common = num_gcd(rest->monomials[i].coefficient, common);
  if (!num_equal(common, modulus)) return TREND_MAY_RISE;
  bool gains_a_zero =
      num_is(num_and(factor, num(1)), 0) &&
      arith_entails(&edge->facts, term_ne(before, TERM_ZERO)) &&
      arith_entails(&edge->facts, term_lt(before, term_number(modulus))) &&
      arith_entails(&edge->facts, term_lt(term_number(num_negate(modulus)), before));
  return gains_a_zero ? TREND_BOUNDED_FALL : TREND_NO_RISE;
}

// Once a run keeps to recurring edges and meets a claimed case, the measure never rises again, so
// it can fall from 0 or more only finitely often.
static bool descend(CaseGraph *graph, const RankingStep *step) {
  const Terms *sums = claims_by_index(graph->arena, step, graph->cases.count);
  Ints falling = {0};
  for (int i = 0; i < graph->edges.count; i++) {
    const Edge *edge = &graph->edges.items[i];
    if (!edge->recurs || !sums[edge->source].count) continue;
    if (!sums[edge->target].count) return false;
    Term before = sums[edge->source].items[0];
    Term after = edge_after(graph, edge, sums[edge->target].items[0]);
    if (term_root(after)) return false;
    Trend trend = step->rule == RANKING_DOUBLING ? trend_of_bits(edge, before, after, step->bits)
                                                 : trend_of_value(edge, before, after);
    if (trend == TREND_MAY_RISE) return false;
    if (trend == TREND_BOUNDED_FALL) vec_push(graph->arena, &falling, i);
  }
  vec_each (index, &falling) graph->edges.items[*index].recurs = false;
  return true;
}

static bool leave_cut(CaseGraph *graph, const RankingStep *step) {
  if (!summaries_check(graph, step)) return false;
  vec_each (edge, &graph->edges) edge->recurs &= edge->source != step->claims.items[0].index;
  return true;
}

static bool is_well_formed(const CaseGraph *graph, RankingRule rule, const RankingClaim *claim) {
  bool about_edge = rule == RANKING_SPLIT_EDGES || rule == RANKING_SEPARATE;
  if (claim->index < 0 || claim->index >= (about_edge ? graph->edges.count : graph->cases.count))
    return false;
  if (rule == RANKING_SEPARATE) return true;
  bool is_measure =
      rule == RANKING_DESCENT || rule == RANKING_DOUBLING || rule == RANKING_TRANSITION_INVARIANT;
  const TermNode *node = term_node(claim->term);
  if (!claim->term || !arith_is_numeric(claim->term) || (node->kind == TERM_SUM) != is_measure)
    return false;
  for (int i = 0; i < node->count && !about_edge; i++)
    if (!terms_contain(case_variables(graph, claim->index), node->monomials[i].variable))
      return false;
  return true;
}

static bool apply_rule(CaseGraph *graph, const RankingStep *step) {
  switch (step->rule) {
  case RANKING_SPLIT_CASES:
    for (int i = 0; i < step->claims.count; i++)
      split_case(graph, step->claims.items[i].index, step->claims.items[i].term);
    return true;
  case RANKING_SPLIT_EDGES: return split_edges(graph, step);
  case RANKING_SEPARATE: return separate(graph, step);
  case RANKING_INVARIANT: return assume_invariant(graph, step);
  case RANKING_DESCENT: return descend(graph, step);
  case RANKING_DOUBLING:
    return step->bits > 0 && step->bits <= WIDEST_INTEGER && descend(graph, step);
  case RANKING_TRANSITION_INVARIANT: return leave_cut(graph, step);
  }
  return false;
}

bool case_graph_apply(CaseGraph *graph, const RankingStep *step) {
  for (int i = 0; i < step->claims.count; i++)
    if (!is_well_formed(graph, step->rule, &step->claims.items[i])) return false;
  if (step->claims.count == 0 || !apply_rule(graph, step)) return false;
  settle(graph);
  return true;
}

bool ranking_check(const System *system, const Ranking *ranking, bool *bounded) {
  Arena *arena = arena_new();
  CaseGraph graph = case_graph_new(arena, system);
  bool valid = true;
  for (int i = 0; i < ranking->steps.count && valid; i++)
    valid = case_graph_apply(&graph, &ranking->steps.items[i]);
  for (int i = 0; i < system->locations.count; i++) bounded[i] = valid;
  vec_each (edge, &graph.edges)
    if (edge->recurs) valid = bounded[graph.cases.items[edge->source].location] = false;
  arena_free(arena);
  return valid;
}
