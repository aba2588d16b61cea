// The kernel's steps that split cases or add invariants all go into one refinement of the system.
// A measure that served a case also serves its parts, so the other steps are then made on that.
#include "certify/termination.h"

#include "certify/transition_invariant.h"
#include "ir/graph.h"

typedef struct {
  Arena *arena;
  Refinement refinement; // its edges are those that Coq has not yet removed
  Ints parents;          // of each case: the one that it was split or copied from
  const RankingStep *step;
  int case_count; // when the step was made
  const CaseGraph *graph;
} Translator;

// The case that the node was a part of when the step was made; -1 for node 0.
static int origin_of(const Translator *translator, int node) {
  int index = translator->refinement.cases.items[node];
  while (index >= translator->case_count) index = translator->parents.items[index];
  return index;
}

static Numberer *numberer_of(const Translator *translator, int index) {
  int location = translator->graph->cases.items[index].location;
  return &translator->refinement.system->locations.items[location + 1].numberer;
}

// Removes the edges between components. NULL if there are none.
static json_t *order_tree(Translator *translator) {
  Refinement *refinement = &translator->refinement;
  Arena *arena = translator->arena;
  Graph graph = graph_new(arena, refinement->cases.count), before = graph_new(arena, graph.count);
  vec_each (edge, &refinement->edges)
    vec_push(arena, &graph.successors[edge->source], edge->target);
  const int *component = graph_cycles(arena, &graph).component;
  int *waiting = arena_array(arena, int, graph.count), kept = 0;
  vec_each (edge, &refinement->edges) {
    int source = component[edge->source], target = component[edge->target];
    if (source == target) {
      refinement->edges.items[kept++] = *edge;
    } else {
      vec_push(arena, &before.successors[target], source);
      waiting[source]++;
    }
  }
  if (kept == refinement->edges.count) return NULL;
  refinement->edges.count = kept;
  Ints sorted = {0};
  int *heights = arena_array(arena, int, graph.count);
  for (int node = 0; node < graph.count; node++)
    if (!waiting[node]) vec_push(arena, &sorted, node);
  for (int i = 0; i < sorted.count; i++)
    vec_each (source, &before.successors[sorted.items[i]]) {
      heights[*source] = MAX(heights[*source], heights[sorted.items[i]] + 1);
      if (--waiting[*source] == 0) vec_push(arena, &sorted, *source);
    }
  json_t *list = json_array();
  for (int node = 0; node < graph.count; node++)
    json_array_append_new(list, json_integer(heights[component[node]]));
  return tree_make("Order", "t", list);
}

static json_t *descent_trend(const RefinedEdge *edge, Term before, Term after) {
  json_t *hints = before == after ? NULL : fall_hints(&edge->facts, before, after);
  bool falls = hints;
  LinearFact level = {TERM_NONNEGATIVE, term_subtract(before, after)};
  if (!falls) hints = hints_tree(&edge->facts, &(LinearFacts){&level, 1, 1});
  return hints ? tree_make("Trend", "bit", falls, 0, hints) : NULL;
}

static json_t *doubling_trend(const RefinedEdge *edge, Term before, Term after, int bits) {
  if (term_is_constant(before)) return tree_make("Trend", "bit", false, 0, json_array());
  const Monomial *first = term_node(before)->monomials;
  Num factor = num_quotient(term_coefficient(after, first->variable), first->coefficient);
  Term largest = term_plus(term_number(num_power_of_two(bits)), -1);
  LinearFact goals[] = {{TERM_DISEQUATION, before},
                        {TERM_NONNEGATIVE, term_subtract(largest, before)},
                        {TERM_NONNEGATIVE, term_add(largest, before)}};
  bool is_even = num_is(num_and(factor, num(1)), 0);
  json_t *hints = is_even ? hints_tree(&edge->facts, &(LinearFacts){goals, 3, 3}) : NULL;
  return tree_make("Trend", "bnt", hints != NULL, factor, hints ? hints : json_array());
}

static Term measure_at(const Translator *translator, int node) {
  int origin = origin_of(translator, node);
  vec_each (claim, &translator->step->claims)
    if (claim->index == origin) return numberer_sum(numberer_of(translator, origin), claim->term);
  return TERM_ZERO;
}

static json_t *measure_tree(Translator *translator) {
  Refinement *refinement = &translator->refinement;
  const RankingStep *step = translator->step;
  Terms sums = {0};
  for (int node = 0; node < refinement->cases.count; node++)
    vec_push(translator->arena, &sums, measure_at(translator, node));
  json_t *trends = json_array();
  int kept = 0;
  vec_each (edge, &refinement->edges) {
    Term before = sums.items[edge->source],
         after = sum_after(edge->updates, sums.items[edge->target]);
    json_t *trend = step->rule == RANKING_DESCENT ? descent_trend(edge, before, after)
                                                  : doubling_trend(edge, before, after, step->bits);
    if (json_array_append_new(trends, trend)) {
      json_decref(trends);
      return NULL;
    }
    if (strcmp(tree_constructor(json_array_get(trend, 1)), "false") == 0)
      refinement->edges.items[kept++] = *edge;
  }
  refinement->edges.count = kept;
  if (step->rule == RANKING_DESCENT) return tree_make("Descent", "tt", sums_tree(&sums), trends);
  return tree_make("Doubling", "itt", step->bits, sums_tree(&sums), trends);
}

static bool replay(Translator *translator, CaseGraph *graph, const RankingStep *step) {
  Arena *arena = translator->arena;
  if (step->rule == RANKING_SEPARATE) vec_push(arena, &translator->parents, step->separated);
  if (step->rule == RANKING_SPLIT_CASES)
    vec_each (claim, &step->claims) vec_push(arena, &translator->parents, claim->index);
  return case_graph_apply(graph, step);
}

static json_t *closure_tree(Translator *translator) {
  int count = translator->refinement.cases.count;
  int *origins = arena_array(translator->arena, int, count);
  for (int node = 0; node < count; node++) origins[node] = origin_of(translator, node);
  return transition_invariant_tree(&translator->refinement, translator->graph, translator->step,
                                   origins);
}

static json_t *removals_tree(Translator *translator, const Ranking *ranking,
                             const int *case_counts) {
  json_t *removals = json_array();
  json_array_append_new(removals, order_tree(translator));
  for (int i = 0; i < ranking->steps.count && translator->refinement.edges.count; i++) {
    const RankingStep *step = translator->step = &ranking->steps.items[i];
    translator->case_count = case_counts[i];
    bool is_measure = step->rule == RANKING_DESCENT || step->rule == RANKING_DOUBLING;
    if (!is_measure && step->rule != RANKING_TRANSITION_INVARIANT) continue;
    if (json_array_append_new(removals,
                              is_measure ? measure_tree(translator) : closure_tree(translator)))
      break;
    json_array_append_new(removals, order_tree(translator));
  }
  if (translator->refinement.edges.count) g_clear_pointer(&removals, json_decref);
  return removals;
}

const char *termination_certify(Arena *arena, const System *system, const Ranking *ranking,
                                json_t **statement, json_t **proof) {
  vec_each (transition, &system->transitions)
    if (transition->is_excused) return "some of its loops are allowed to run for ever";
  NumberedSystem numbered = system_number(arena, system);
  CaseGraph graph = case_graph_new(arena, system);
  Translator translator = {arena, {.arena = arena, .system = &numbered}, .graph = &graph};
  for (int i = 0; i < graph.cases.count; i++) vec_push(arena, &translator.parents, i);
  int *case_counts = arena_array(arena, int, ranking->steps.count);
  for (int i = 0; i < ranking->steps.count; i++) {
    case_counts[i] = graph.cases.count;
    if (!replay(&translator, &graph, &ranking->steps.items[i])) return "the argument is faulty";
  }
  json_t *nodes = refinement_tree(&translator.refinement, &graph);
  json_t *removals = nodes ? removals_tree(&translator, ranking, case_counts) : NULL;
  if (!removals) {
    json_decref(nodes);
    return nodes ? "no multipliers were found for a measure"
                 : "no multipliers were found for an invariant";
  }
  *statement = system_tree(&numbered);
  *proof = tree_make("Ranking", "tt", nodes, removals);
  return NULL;
}
