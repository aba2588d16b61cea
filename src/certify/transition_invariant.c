// In the facts of a path, variable 2x is the present x and variable 2x + 1 the x at the cut.
#include "certify/transition_invariant.h"

#include "arith/arith.h"

typedef VEC(LinearFacts) PathFacts;

typedef struct {
  Arena *arena;
  Theory *theory;
  PathFacts *summaries; // by node
  LinearFacts empty_path;
  Terms ranks;
} Closure;

typedef struct {
  Theory *theory;
  int parity;
} Parity;

static Term pair_variable(void *context, Term variable) {
  const Parity *pairing = context;
  return theory_variable(pairing->theory, SORT_INTEGER,
                         2 * variable_number(variable) + pairing->parity, false);
}

static Term present(const Closure *closure, Term sum) {
  return term_rewrite(sum, pair_variable, &(Parity){closure->theory, 0});
}

static Term earlier(const Closure *closure, Term sum) {
  return term_rewrite(sum, pair_variable, &(Parity){closure->theory, 1});
}

static Term numbered(const Closure *closure, int number) {
  return theory_variable(closure->theory, SORT_INTEGER, number, false);
}

static LinearFacts read_summary(const Closure *closure, const Terms *variables, const Terms *saved,
                                const Terms *facts) {
  TermMap map = {0};
  for (int i = 0; i < variables->count; i++)
    term_map_set(closure->arena, &map, variables->items[i], numbered(closure, 2 * i));
  for (int i = 0; i < saved->count; i++)
    term_map_set(closure->arena, &map, saved->items[i], numbered(closure, 2 * i + 1));
  LinearFacts summary = {0};
  vec_each (fact, facts) {
    LinearFact linear = linear_fact_of(*fact);
    vec_push(closure->arena, &summary,
             (LinearFact){linear.kind, term_substitute(linear.sum, &map)});
  }
  return summary;
}

// Most summaries do not follow, and the kernel's arithmetic gives up on those much sooner.
static bool seem_to_follow(Arena *arena, const LinearFacts *facts, const LinearFacts *goals) {
  Terms known = {0};
  vec_each (fact, facts) vec_push(arena, &known, term_fact(fact->kind, fact->sum));
  vec_each (goal, goals)
    if (!arith_entails(&known, term_fact(goal->kind, goal->sum))) return false;
  return true;
}

static json_t *extension_tree(const Closure *closure, const RefinedEdge *edge,
                              const LinearFacts *path) {
  Arena *arena = closure->arena;
  LinearFacts facts = facts_concatenate(arena, path, &edge->facts);
  for (int i = path->count; i < facts.count; i++)
    facts.items[i].sum = present(closure, facts.items[i].sum);

  TermMap change = {0};
  for (int i = 0; i < edge->updates->count; i++)
    term_map_set(arena, &change, numbered(closure, 2 * i),
                 present(closure, edge->updates->items[i]));
  const PathFacts *summaries = &closure->summaries[edge->target];
  for (int i = 0; i < summaries->count; i++) {
    LinearFacts goals = summaries->items[i];
    vec_unshare(arena, &goals);
    vec_each (goal, &goals) goal->sum = term_substitute(goal->sum, &change);
    json_t *hints = seem_to_follow(arena, &facts, &goals) ? hints_tree(&facts, &goals) : NULL;
    if (hints) return tree_make("ExtendsTo", "it", i, hints);
  }
  json_t *refutation = contradiction_tree(&facts);
  return refutation ? tree_make("CannotExtend", "t", refutation) : NULL;
}

static json_t *ranked_tree(const Closure *closure, const LinearFacts *summary) {
  for (int i = 0; i < closure->ranks.count; i++) {
    Term rank = closure->ranks.items[i];
    json_t *hints = fall_hints(summary, earlier(closure, rank), present(closure, rank));
    if (hints) return tree_make("Ranked", "it", i, hints);
  }
  return NULL;
}

static json_t *cut_tree(const Closure *closure, int node, bool *failed) {
  json_t *rankings = json_array();
  vec_each (summary, &closure->summaries[node])
    *failed |= json_array_append_new(rankings, ranked_tree(closure, summary)) != 0;
  return tree_make("Cut", "it", node, rankings);
}

static json_t *extensions_tree(const Closure *closure, const RefinedEdge *edge, bool leaves_cut,
                               bool *failed) {
  json_t *list = json_array();
  if (leaves_cut)
    *failed |=
        json_array_append_new(list, extension_tree(closure, edge, &closure->empty_path)) != 0;
  vec_each (path, &closure->summaries[edge->source])
    *failed |= json_array_append_new(list, extension_tree(closure, edge, path)) != 0;
  return list;
}

json_t *transition_invariant_tree(Refinement *refinement, const CaseGraph *graph,
                                  const RankingStep *step, const int *origins) {
  Arena *arena = refinement->arena;
  int cut = step->claims.items[0].index, count = refinement->cases.count, kept = 0;
  Closure closure = {arena, refinement->system->theory,
                     .summaries = arena_array(arena, PathFacts, count)};
  Numberer *at_cut =
      &refinement->system->locations.items[graph->cases.items[cut].location + 1].numberer;
  vec_each (claim, &step->claims)
    if (claim->index == cut) vec_push(arena, &closure.ranks, numberer_sum(at_cut, claim->term));
  for (int i = 0; i < step->saved.count; i++) {
    Term gap = term_subtract(numbered(&closure, 2 * i + 1), numbered(&closure, 2 * i));
    vec_push(arena, &closure.empty_path, (LinearFact){TERM_EQUATION, gap});
  }
  json_t *summaries = json_array(), *cuts = json_array(), *extensions = json_array();
  bool failed = false;
  for (int node = 0; node < count; node++) {
    json_t *here = json_array();
    vec_each (summary, &step->summaries) {
      if (summary->index != origins[node]) continue;
      vec_push(arena, &closure.summaries[node],
               read_summary(&closure, case_variables(graph, summary->index), &step->saved,
                            &summary->facts));
      json_array_append_new(here, facts_tree(vec_last(&closure.summaries[node])));
    }
    json_array_append_new(summaries, here);
    if (origins[node] == cut) json_array_append_new(cuts, cut_tree(&closure, node, &failed));
  }
  vec_each (edge, &refinement->edges) {
    bool leaves_cut = origins[edge->source] == cut;
    json_array_append_new(extensions, extensions_tree(&closure, edge, leaves_cut, &failed));
    if (!leaves_cut) refinement->edges.items[kept++] = *edge;
  }
  json_t *tree = tree_make("Summaries", "t",
                           tree_make("TransitionInvariant", "tittt", cuts, step->saved.count,
                                     sums_tree(&closure.ranks), summaries, extensions));
  if (failed) g_clear_pointer(&tree, json_decref);
  else refinement->edges.count = kept;
  return tree;
}
