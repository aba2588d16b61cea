#include "termination/refine.h"

#include "arith/project.h"

enum { EDGE_LIMIT = 200, NEW_CASE_LIMIT = 24, WRAP_BITS = 8 };

// A fact that divides the edge into more convex parts, or TERM_NONE.
static Term find_gap(const CaseGraph *graph, const Edge *edge, const Terms *changing) {
  for (int i = 0; i < edge->facts.count; i++) {
    Term fact = edge->facts.items[i];
    const TermNode *node = term_node(fact);
    bool matters = false;
    for (int j = 0; j < node->count; j++)
      matters |= terms_contain(changing, node->monomials[j].variable);
    if (!matters || !arith_is_numeric(fact)) continue;
    if (node->kind == TERM_DISEQUATION) {
      Term above = term_lt(TERM_ZERO, term_operand(fact));
      if (!arith_entails(&edge->facts, above) && !arith_entails(&edge->facts, term_not(above)))
        return above;
    }
  }
  for (int i = 0; i < edge->facts.count + edge->updates->count; i++) {
    int update = i - edge->facts.count;
    const TermNode *node =
        term_node(update < 0 ? edge->facts.items[i] : edge->updates->items[update]);
    for (int j = 0; j < node->count && !node->root; j++) {
      Term variable = node->monomials[j].variable;
      if (num_bit_length(node->monomials[j].coefficient) <= WRAP_BITS ||
          terms_contain(case_variables(graph, edge->source), variable))
        continue;
      Interval range = arith_bounds(&edge->facts, variable);
      if (range.has_low && range.has_high && !interval_is_point(&range) &&
          num_compare(num_subtract(range.high, range.low), num(2)) <= 0)
        return term_le(variable, term_number(range.low));
    }
  }
  return TERM_NONE;
}

// The variables whose signs and sizes can matter on an edge: those of its source and its updates.
static Terms involved_variables(const CaseGraph *graph, const Edge *edge) {
  Terms variables = *case_variables(graph, edge->source);
  variables.capacity = variables.count;
  for (int i = 0; i < edge->updates->count; i++)
    terms_add_variables(graph->arena, &variables, edge->updates->items[i]);
  return variables;
}

bool refine_edges(Prover *prover, const Component *component) {
  const CaseGraph *graph = &prover->graph;
  RankingStep step = {.rule = RANKING_SPLIT_EDGES};
  for (int i = 0; i < component->edges.count; i++) {
    int index = component->edges.items[i];
    if (component->edges.count + step.claims.count >= EDGE_LIMIT || !prover_charge(prover, 2))
      break;
    Terms involved = involved_variables(graph, &graph->edges.items[index]);
    Term gap = find_gap(graph, &graph->edges.items[index], &involved);
    if (gap) vec_push(graph->arena, &step.claims, (RankingClaim){.index = index, .term = gap});
  }
  return prover_apply(prover, &step);
}

// Adds conditions by which an edge suggests splitting its source.
typedef void Suggester(Prover *prover, const Edge *edge, Terms *conditions);

static void suggest(Prover *prover, Terms *conditions, Term fact) {
  if (term_kind(fact) != TERM_TRUTH && !terms_contain(conditions, term_not(fact)))
    terms_add(prover->graph.arena, conditions, fact);
}

static void suggest_signs(Prover *prover, Terms *conditions, Term sum) {
  suggest(prover, conditions, term_lt(TERM_ZERO, sum));
  suggest(prover, conditions, term_lt(sum, TERM_ZERO));
}

// What an edge asks of its source's variables, ranges of types aside.
static Terms guard_of(Prover *prover, const Edge *edge) {
  const CaseGraph *graph = &prover->graph;
  Terms facts = {0}, guard = {0};
  for (int i = 0; i < edge->facts.count; i++)
    if (!fact_is_type_range(edge->facts.items[i]))
      vec_push(graph->arena, &facts, edge->facts.items[i]);
  Terms projection = arith_project(graph->arena, &facts, case_variables(graph, edge->source));
  vec_each (fact, &projection)
    if (term_kind(*fact) != TERM_TRUTH && !fact_is_type_range(*fact))
      vec_push(graph->arena, &guard, *fact);
  prover_charge(prover, facts.count);
  return guard;
}

static void suggest_guards(Prover *prover, const Edge *edge, Terms *conditions) {
  Terms guard = guard_of(prover, edge);
  vec_each (fact, &guard) {
    if (term_kind(*fact) == TERM_NONNEGATIVE) suggest(prover, conditions, *fact);
    else suggest_signs(prover, conditions, term_operand(*fact));
  }
}

static bool stays_at_location(const CaseGraph *graph, const Edge *edge) {
  return graph->cases.items[edge->source].location == graph->cases.items[edge->target].location;
}

// Between different locations nothing says which variable continues which, so there the signs of
// the variables that are added to others stand in.
static void suggest_trends(Prover *prover, const Edge *edge, Terms *conditions) {
  const CaseGraph *graph = &prover->graph;
  const Terms *variables = case_variables(graph, edge->source);
  if (stays_at_location(graph, edge)) {
    Terms guard = guard_of(prover, edge);
    vec_each (fact, &guard) {
      Term sum = term_operand(*fact), fall = term_subtract(sum, edge_after(graph, edge, sum));
      if (term_is_over(fall, variables)) suggest_signs(prover, conditions, fall);
    }
    return;
  }
  for (int i = 0; i < edge->updates->count; i++) {
    const TermNode *update = term_node(edge->updates->items[i]);
    for (int j = 0; j < update->count && update->count > 1; j++)
      if (term_is_over(update->monomials[j].variable, variables))
        suggest_signs(prover, conditions, update->monomials[j].variable);
  }
}

static void suggest_order(Prover *prover, const Edge *edge, Terms *conditions) {
  const Terms *variables = case_variables(&prover->graph, edge->source);
  for (int i = 0; i < variables->count && stays_at_location(&prover->graph, edge); i++) {
    const TermNode *update = term_node(edge->updates->items[i]);
    for (int j = 0; j < update->count; j++) {
      Term own = variables->items[i], other = update->monomials[j].variable;
      if (!term_root(own) && term_is_over(other, variables))
        suggest(prover, conditions, own < other ? term_le(own, other) : term_le(other, own));
    }
  }
}

static bool has_recurring_edge(const CaseGraph *graph, int index) {
  for (int i = 0; i < graph->edges.count; i++)
    if (graph->edges.items[i].source == index && graph->edges.items[i].recurs) return true;
  return false;
}

// Splits the case, and then its pieces that still lie on cycles, by each condition in turn.
static void split_case(Prover *prover, int index, const Terms *conditions, int limit) {
  const CaseGraph *graph = &prover->graph;
  Ints pieces = {0};
  vec_push(graph->arena, &pieces, index);
  for (int i = 0; i < conditions->count; i++) {
    Term condition = conditions->items[i];
    int live = 0;
    for (int j = 0; j < pieces.count; j++)
      if (has_recurring_edge(graph, pieces.items[j])) pieces.items[live++] = pieces.items[j];
    pieces.count = live;
    for (int j = 0; j < live && pieces.count <= limit && prover_charge(prover, 2); j++) {
      const Terms *facts = &graph->cases.items[pieces.items[j]].facts;
      if (arith_entails(facts, condition) || arith_entails(facts, term_not(condition))) continue;
      RankingClaim claim = {.index = pieces.items[j], .term = condition};
      if (prover_apply(prover,
                       &(RankingStep){.rule = RANKING_SPLIT_CASES, .claims = {&claim, 1, 1}}))
        vec_push(graph->arena, &pieces, graph->cases.count - 1);
    }
  }
}

static bool split_cases(Prover *prover, const Component *component, Suggester *suggester) {
  const CaseGraph *graph = &prover->graph;
  int case_count = graph->cases.count;
  if (component->edges.count > EDGE_LIMIT) return false;
  Terms *conditions = arena_array(graph->arena, Terms, case_count);
  for (int i = 0; i < component->edges.count && !budget_exhausted(&prover->budget); i++) {
    const Edge *edge = &graph->edges.items[component->edges.items[i]];
    suggester(prover, edge, &conditions[edge->source]);
  }
  for (int i = 0; i < case_count; i++)
    split_case(prover, i, &conditions[i], 1 + NEW_CASE_LIMIT / component->cases.count);
  return graph->cases.count > case_count;
}

bool refine_by_guards(Prover *prover, const Component *component) {
  return split_cases(prover, component, suggest_guards);
}

bool refine_by_trends(Prover *prover, const Component *component) {
  return split_cases(prover, component, suggest_trends);
}

bool refine_by_order(Prover *prover, const Component *component) {
  return split_cases(prover, component, suggest_order);
}

// Copies of an edge, which appear as its source is copied, all arrive in the same way.
static bool arrive_alike(const Edge *a, const Edge *b) {
  return a->target == b->target && a->facts.items == b->facts.items && a->updates == b->updates;
}

bool refine_by_arrival(Prover *prover, const Component *component) {
  const CaseGraph *graph = &prover->graph;
  int case_count = graph->cases.count;
  VEC(Edge) arrivals = {0};
  for (int i = 0; i < component->cases.count; i++) {
    int index = component->cases.items[i];
    bool is_taken = graph->cases.items[index].initial; // the original serves one arrival
    for (int j = 0; j < graph->edges.count; j++) {
      if (graph->edges.items[j].target != index) continue;
      if (is_taken) vec_push(graph->arena, &arrivals, graph->edges.items[j]);
      is_taken = true;
    }
  }
  if (arrivals.count > NEW_CASE_LIMIT) return false;
  vec_each (arrival, &arrivals) {
    RankingStep step = {.rule = RANKING_SEPARATE, .separated = arrival->target};
    for (int i = 0; i < graph->edges.count; i++)
      if (arrive_alike(&graph->edges.items[i], arrival))
        vec_push(graph->arena, &step.claims, (RankingClaim){.index = i});
    prover_apply(prover, &step);
  }
  return graph->cases.count > case_count;
}
