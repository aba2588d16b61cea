#include "certify/refinement.h"

static Term update_of(void *updates, Term variable) {
  return ((const Terms *)updates)->items[variable_number(variable)];
}

Term sum_after(const Terms *updates, Term sum) {
  return term_rewrite(sum, update_of, (void *)updates);
}

static bool is_evident(const LinearFacts *facts, LinearFact goal) {
  if (goal.kind == TERM_NONNEGATIVE && term_is_constant(goal.sum))
    return num_sign(term_constant(goal.sum)) >= 0;
  vec_each (fact, facts)
    if (fact->kind == goal.kind && fact->sum == goal.sum) return true;
  return goal.kind == TERM_EQUATION && goal.sum == TERM_ZERO;
}

json_t *hints_tree(const LinearFacts *facts, const LinearFacts *goals) {
  Arena *arena = arena_new();
  json_t *hints = json_array();
  vec_each (goal, goals) {
    if (is_evident(facts, *goal)) continue;
    const Refutation *hint = linear_imply(arena, facts, *goal);
    if (!hint) {
      g_clear_pointer(&hints, json_decref);
      break;
    }
    json_array_append_new(hints, refutation_tree(hint, numbering_of_theory()));
  }
  arena_free(arena);
  return hints;
}

json_t *fall_hints(const LinearFacts *facts, Term before, Term after) {
  LinearFact goals[] = {{TERM_NONNEGATIVE, term_plus(term_subtract(before, after), -1)},
                        {TERM_NONNEGATIVE, before}};
  return hints_tree(facts, &(LinearFacts){goals, 2, 2});
}

json_t *contradiction_tree(const LinearFacts *facts) {
  Arena *arena = arena_new();
  const Refutation *refutation = linear_refute(arena, facts);
  json_t *tree = refutation ? refutation_tree(refutation, numbering_of_theory()) : NULL;
  arena_free(arena);
  return tree;
}

LinearFacts facts_concatenate(Arena *arena, const LinearFacts *first, const LinearFacts *second) {
  LinearFacts both = {0};
  vec_each (fact, first) vec_push(arena, &both, *fact);
  vec_each (fact, second) vec_push(arena, &both, *fact);
  return both;
}

typedef VEC(Edge) Edges;

typedef struct {
  Refinement *refinement;
  const CaseGraph *graph;
  int *nodes; // of each case, or 0
  int source;
  NumberedTransition *transition;
} Router;

// What is assumed at the location needs no proof.
static LinearFacts case_facts(const Router *router, int index) {
  const Case *place = &router->graph->cases.items[index];
  const Terms *assumed = &router->graph->system->locations.items[place->location].invariant;
  Numberer *numberer = &router->refinement->system->locations.items[place->location + 1].numberer;
  LinearFacts facts = {0};
  vec_each (fact, &place->facts)
    if (!terms_contain(assumed, *fact))
      vec_push(router->refinement->arena, &facts, numberer_fact(numberer, *fact));
  return facts;
}

static json_t *enter(Router *router, const LinearFacts *facts, int target) {
  Refinement *refinement = router->refinement;
  const Terms *updates = &router->transition->updates;
  LinearFacts goals = case_facts(router, target);
  vec_each (goal, &goals) goal->sum = sum_after(updates, goal->sum);
  json_t *hints = hints_tree(facts, &goals);
  if (!hints) return NULL;
  if (!router->nodes[target]) {
    router->nodes[target] = refinement->cases.count;
    vec_push(refinement->arena, &refinement->cases, target);
  }
  vec_push(refinement->arena, &refinement->edges,
           (RefinedEdge){router->source, router->nodes[target], *facts, updates});
  return tree_make("Enters", "it", router->nodes[target], hints);
}

// The edges divide the steps among them by their facts, which are tested until one edge is left.
static json_t *route(Router *router, const LinearFacts *facts, Terms known, const Edges *edges) {
  Arena *arena = router->refinement->arena;
  if (edges->count == 0) {
    json_t *refutation = contradiction_tree(facts);
    return refutation ? tree_make("Blocked", "t", refutation) : NULL;
  }
  Term test = TERM_NONE;
  vec_each (fact, &edges->items[0].facts)
    if (!test && !terms_contain(&known, *fact)) test = *fact;
  if (!test) return enter(router, facts, edges->items[0].target);
  LinearFact condition = numberer_fact(&router->transition->numberer, test);
  json_t *tree = tree_make("Depends", "t", fact_tree(condition, numbering_of_theory()));
  for (int side = 0; side < 2; side++) {
    Edges left = {0};
    vec_each (edge, edges)
      if (!terms_contain(&edge->facts, term_not(test))) vec_push(arena, &left, *edge);
    Terms more_known = known;
    vec_unshare(arena, &more_known);
    vec_push(arena, &more_known, test);
    LinearFacts more = facts_concatenate(arena, &(LinearFacts){&condition, 1, 1}, facts);
    if (json_array_append_new(tree, route(router, &more, more_known, &left))) {
      json_decref(tree);
      return NULL;
    }
    test = term_not(test);
    condition = linear_fact_not(condition);
  }
  return tree;
}

// Those that leave each node's case. The new first location has one to each initial case.
static Edges *edges_by_case(Arena *arena, const CaseGraph *graph, const Transition *entry) {
  Edges *lists = arena_array(arena, Edges, graph->cases.count + 1) + 1;
  vec_each (edge, &graph->edges) vec_push(arena, &lists[edge->source], *edge);
  for (int i = 0; i < graph->cases.count; i++)
    if (graph->cases.items[i].initial)
      vec_push(arena, &lists[-1],
               (Edge){-1, i, &entry->updates, graph->cases.items[i].facts, false});
  return lists;
}

static json_t *node_tree(Router *router, int index, const Edges *leaving) {
  Arena *arena = router->refinement->arena;
  Case place = index < 0 ? (Case){.location = -1} : router->graph->cases.items[index];
  NumberedLocation *location = &router->refinement->system->locations.items[place.location + 1];
  LinearFacts own = index < 0 ? (LinearFacts){0} : case_facts(router, index);
  json_t *routings = json_array();
  vec_each (transition, &location->outgoing) {
    router->transition = transition;
    Edges edges = {0};
    vec_each (edge, leaving)
      if (edge->updates == &transition->original->updates) vec_push(arena, &edges, *edge);
    Terms known = transition->original->guard;
    vec_unshare(arena, &known);
    vec_each (fact, &place.facts) vec_push(arena, &known, *fact);
    LinearFacts facts = facts_concatenate(arena, &own, &transition->guard);
    facts = facts_concatenate(arena, &facts, &location->assumed);
    if (json_array_append_new(routings, route(router, &facts, known, &edges))) {
      json_decref(routings);
      return NULL;
    }
  }
  return tree_make("Node", "itt", place.location + 1, facts_tree(&own), routings);
}

json_t *refinement_tree(Refinement *refinement, const CaseGraph *graph) {
  Arena *arena = refinement->arena;
  Router router = {refinement, graph, .nodes = arena_array(arena, int, graph->cases.count)};
  const Edges *leaving =
      edges_by_case(arena, graph, refinement->system->locations.items[0].outgoing.items->original);
  json_t *nodes = json_array();
  vec_push(arena, &refinement->cases, -1);
  for (; router.source < refinement->cases.count; router.source++) {
    int index = refinement->cases.items[router.source];
    if (json_array_append_new(nodes, node_tree(&router, index, &leaving[index]))) {
      json_decref(nodes);
      return NULL;
    }
  }
  return nodes;
}
