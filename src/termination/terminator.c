// Binary reachability by predicate abstraction: the paths from the cut are summarised by those
// predicates, over a saved state and the current one, that they imply. A summary at the cut that no
// measure ranks comes from a cycle, which with the cut's invariant as its stem is a lasso. Either
// the lasso gets a new measure, by linear synthesis, or the abstraction was too coarse and gets new
// predicates; then the summaries are made again.
#include "termination/terminator.h"

#include "arith/hull.h"
#include "termination/synthesis.h"

enum { LASSO_LIMIT = 60, SUMMARY_LIMIT = 300, CUT_VARIABLE_LIMIT = 16 };

// The paths that one summary stands for, and the first of them.
typedef struct {
  Summary summary;
  int parent, edge;
} Node;

typedef struct {
  Prover *prover;
  const CaseGraph *graph;
  const Component *component;
  Arena *arena;
  int cut;
  Terms saved, measures;
  Terms *predicates; // by case
  VEC(Node) nodes;   // the first is the empty path
} Terminator;

typedef enum { CLOSURE_RANKED, CLOSURE_HAS_LASSO, CLOSURE_TOO_LARGE } Closure;

// A path from the cut, exactly: its variables are the saved ones and those that it chooses.
typedef struct {
  int index; // the case that it has come to
  Terms facts, values;
} Path;

static Term saved_value(const Terminator *t, Term measure) {
  return case_instantiate(t->graph, t->cut, &t->saved, measure);
}

static bool entails(const Terminator *t, const Terms *facts, Term goal) {
  return prover_charge(t->prover, 1) && arith_entails(facts, goal);
}

// Whether, under a summary at the cut, a measure has fallen from 0 or more.
static bool is_ranked(const Terminator *t, const Summary *summary) {
  const Terms *facts = &summary->facts;
  vec_each (measure, &t->measures) {
    Term before = saved_value(t, *measure);
    if (entails(t, facts, term_lt(*measure, before)) &&
        entails(t, facts, term_le(TERM_ZERO, before)))
      return true;
  }
  return false;
}

static bool is_subsumed(const Terminator *t, const Summary *summary) {
  for (int i = 1; i < t->nodes.count; i++) {
    const Summary *known = &t->nodes.items[i].summary;
    bool is_weaker = known->index == summary->index;
    for (int j = 0; j < known->facts.count && is_weaker; j++)
      is_weaker = terms_contain(&summary->facts, known->facts.items[j]);
    if (is_weaker) return true;
  }
  return false;
}

// Returns whether the paths of the node, followed by the edge, needed a new node.
static bool extend(Terminator *t, int parent, int edge_index) {
  const Edge *edge = &t->graph->edges.items[edge_index];
  Terms facts = edge->facts;
  vec_unshare(t->arena, &facts);
  vec_each (fact, &t->nodes.items[parent].summary.facts) vec_push(t->arena, &facts, *fact);
  if (!prover_charge(t->prover, 2) || arith_contradictory(&facts)) return false;
  Summary summary = {edge->target, {0}};
  vec_each (predicate, &t->predicates[edge->target])
    if (entails(t, &facts, edge_after(t->graph, edge, *predicate)))
      vec_push(t->arena, &summary.facts, *predicate);
  if (is_subsumed(t, &summary)) return false;
  vec_push(t->arena, &t->nodes, (Node){summary, parent, edge_index});
  return true;
}

static Path path_of(const Terminator *t, int node) {
  if (node == 0) return (Path){t->cut, {0}, t->saved};
  Path before = path_of(t, t->nodes.items[node].parent);
  const Edge *edge = &t->graph->edges.items[t->nodes.items[node].edge];
  Renaming renaming = {t->arena, {0}};
  for (int i = 0; i < before.values.count; i++)
    term_map_set(t->arena, &renaming.map, case_variables(t->graph, edge->source)->items[i],
                 before.values.items[i]);
  Path path = {edge->target, before.facts, {0}};
  vec_each (fact, &edge->facts)
    terms_add(t->arena, &path.facts, term_rewrite(*fact, rename_variable, &renaming));
  vec_each (update, edge->updates)
    vec_push(t->arena, &path.values, term_rewrite(*update, rename_variable, &renaming));
  return path;
}

static bool add_predicate(Terminator *t, int index, Term fact) {
  if (term_kind(fact) == TERM_TRUTH || terms_contain(&t->predicates[index], fact)) return false;
  vec_push(t->arena, &t->predicates[index], fact);
  return true;
}

// That something has moved is more likely to hold of longer paths than how far it has.
static bool add_direction(Terminator *t, int index, Term sum) {
  Num constant = term_constant(sum);
  if (term_is_over(sum, &t->saved) || term_is_over(sum, case_variables(t->graph, index)))
    return add_predicate(t, index, term_le(TERM_ZERO, sum));
  Term difference = term_add_constant(sum, num_negate(constant));
  bool is_new = num_sign(constant) <= 0 && add_predicate(t, index, term_le(TERM_ZERO, difference));
  return (num_sign(constant) < 0 && add_predicate(t, index, term_lt(TERM_ZERO, difference))) ||
         is_new;
}

// Which variables are at most which saved ones, and the signs of those. There are few such
// predicates, and they suffice where values only move between variables and shrink.
static bool learn_sizes(Terminator *t, Path path) {
  const Terms *variables = case_variables(t->graph, path.index);
  bool is_new = false;
  vec_each (saved, &t->saved) {
    if (!entails(t, &path.facts, term_le(TERM_ZERO, *saved))) continue;
    is_new |= add_predicate(t, path.index, term_le(TERM_ZERO, *saved));
    for (int i = 0; i < variables->count; i++) {
      Term value = path.values.items[i];
      if (!term_mentions(value, *saved) || !entails(t, &path.facts, term_le(value, *saved)))
        continue;
      is_new |= add_predicate(t, path.index, term_le(variables->items[i], *saved));
      is_new |= add_predicate(t, path.index, term_lt(variables->items[i], *saved));
    }
  }
  return is_new;
}

static bool learn_image(Terminator *t, Path path, bool is_exact) {
  bool is_new = false;
  Terms variables = *case_variables(t->graph, path.index);
  variables.capacity = variables.count;
  vec_each (saved, &t->saved) {
    vec_push(t->arena, &variables, *saved);
    vec_push(t->arena, &path.values, *saved);
  }
  Terms image = hull_image(t->arena, &path.facts, &variables, &path.values);
  prover_charge(t->prover, path.facts.count + image.count);
  vec_each (fact, &image) {
    TermKind kind = term_kind(*fact);
    if (kind == TERM_TRUTH || fact_is_type_range(*fact)) continue;
    Term sum = term_operand(*fact);
    if (is_exact) is_new |= add_predicate(t, path.index, *fact);
    if (kind != TERM_DISEQUATION) is_new |= add_direction(t, path.index, sum);
    if (kind == TERM_EQUATION) is_new |= add_direction(t, path.index, term_scale(num(-1), sum));
  }
  return is_new;
}

typedef enum { DETAIL_SIZES, DETAIL_DIRECTIONS, DETAIL_EXACT } Detail;

// Takes predicates from what each beginning of the node's path implies.
static bool learn_from_path(Terminator *t, int node, Detail detail) {
  bool is_new = false;
  for (; node > 0 && !budget_exhausted(&t->prover->budget); node = t->nodes.items[node].parent)
    is_new |= detail == DETAIL_SIZES ? learn_sizes(t, path_of(t, node))
                                     : learn_image(t, path_of(t, node), detail == DETAIL_EXACT);
  return is_new;
}

// The cycle is the one edge of a graph of its own. TERM_NONE if it has no linear ranking.
static Term rank_lasso(const Terminator *t, Path cycle) {
  const Terms *variables = case_variables(t->graph, t->cut);
  TermMap restored = {0};
  for (int i = 0; i < variables->count; i++)
    term_map_set(t->arena, &restored, t->saved.items[i], variables->items[i]);
  vec_each (fact, &cycle.facts) *fact = term_substitute(*fact, &restored);
  vec_each (value, &cycle.values) *value = term_substitute(*value, &restored);
  Edge edge = {t->cut, t->cut, &cycle.values, cycle.facts, true};
  Prover lasso = *t->prover;
  lasso.graph.edges.items = &edge;
  lasso.graph.edges.count = 1;
  Component component = {{&edge.source, 1, 1}, {&(int){0}, 1, 1}};
  const Term *functions = synthesize(&lasso, &component, 1, false);
  t->prover->budget = lasso.budget;
  return functions ? functions[0] : TERM_NONE;
}

// A summary that is well founded by itself needs a measure at most, and no new predicate.
static bool rank_summary(Terminator *t, const Summary *summary) {
  if (is_ranked(t, summary)) return true;
  Path cycle = {t->cut, {0}, {0}};
  while (cycle.values.count < t->saved.count)
    vec_push(t->arena, &cycle.values, term_fresh(SORT_INTEGER));
  vec_each (fact, &summary->facts)
    vec_push(t->arena, &cycle.facts, case_instantiate(t->graph, t->cut, &cycle.values, *fact));
  Term measure = rank_lasso(t, cycle);
  if (measure) terms_add(t->arena, &t->measures, measure);
  return measure && is_ranked(t, summary);
}

// Breadth first, so that a lasso, which is the last node, is a shortest one.
static Closure summarise_paths(Terminator *t) {
  t->nodes.count = 1;
  for (int parent = 0; parent < t->nodes.count; parent++)
    vec_each (edge, &t->component->edges) {
      if (t->graph->edges.items[*edge].source != t->nodes.items[parent].summary.index) continue;
      const Summary *added = extend(t, parent, *edge) ? &vec_last(&t->nodes)->summary : NULL;
      if (budget_exhausted(&t->prover->budget) || t->nodes.count > SUMMARY_LIMIT)
        return CLOSURE_TOO_LARGE;
      if (added && added->index == t->cut && !rank_summary(t, added)) return CLOSURE_HAS_LASSO;
    }
  return CLOSURE_RANKED;
}

static bool add_measure(Terminator *t, Term measure) {
  terms_add(t->arena, &t->measures, measure);
  Term before = saved_value(t, measure);
  bool is_new = false;
  vec_each (index, &t->component->cases) {
    is_new |= add_predicate(t, *index, term_le(TERM_ZERO, before));
    if (case_variables(t->graph, *index) != case_variables(t->graph, t->cut)) continue;
    is_new |= add_predicate(t, *index, term_lt(measure, before));
    is_new |= add_predicate(t, *index, term_le(measure, before));
  }
  return is_new;
}

// Returns whether the next round has a chance to do better.
static bool refine_from_lasso(Terminator *t) {
  int node = t->nodes.count - 1;
  Path cycle = path_of(t, node);
  bool is_feasible = !arith_contradictory(&cycle.facts);
  Term measure = is_feasible ? rank_lasso(t, cycle) : TERM_NONE;
  if (is_feasible && !measure) return false;
  return learn_from_path(t, node, DETAIL_SIZES) || (measure && add_measure(t, measure)) ||
         learn_from_path(t, node, DETAIL_DIRECTIONS) || learn_from_path(t, node, DETAIL_EXACT);
}

static bool apply_invariant(const Terminator *t) {
  Arena *arena = t->prover->arena;
  RankingStep step = {.rule = RANKING_TRANSITION_INVARIANT, .saved = t->saved};
  vec_unshare(arena, &step.saved);
  vec_each (measure, &t->measures)
    vec_push(t->arena, &step.claims, (RankingClaim){.index = t->cut, .term = *measure});
  // Where no path comes back, any measure will do.
  if (!step.claims.count)
    vec_push(t->arena, &step.claims, (RankingClaim){.index = t->cut, .term = TERM_ZERO});
  for (int i = 1; i < t->nodes.count; i++) {
    Summary summary = t->nodes.items[i].summary;
    vec_unshare(arena, &summary.facts);
    vec_push(arena, &step.summaries, summary);
  }
  return prover_apply(t->prover, &step);
}

bool terminator_prove_cut(Prover *prover, const Component *component) {
  const CaseGraph *graph = &prover->graph;
  int cut = component->cases.items[0];
  if (case_variables(graph, cut)->count > CUT_VARIABLE_LIMIT) return false;
  Terminator t = {prover, graph, component, arena_new(), .cut = cut};
  t.predicates = arena_array(t.arena, Terms, graph->cases.count);
  Summary empty_path = {cut, {0}};
  vec_each (variable, case_variables(graph, cut)) {
    vec_push(t.arena, &t.saved, term_fresh(SORT_INTEGER));
    vec_push(t.arena, &empty_path.facts, term_eq(*vec_last(&t.saved), *variable));
  }
  vec_push(t.arena, &t.nodes, (Node){.summary = empty_path});
  Closure closure = summarise_paths(&t);
  for (int i = 0; i < LASSO_LIMIT && closure == CLOSURE_HAS_LASSO && refine_from_lasso(&t); i++)
    closure = summarise_paths(&t);
  bool is_proved = closure == CLOSURE_RANKED && apply_invariant(&t);
  arena_free(t.arena);
  return is_proved;
}
