#include "termination/counting.h"

#include "arith/arith.h"

enum { STEPS_PER_EDGE = 60, LIFTING_PASSES = 3 };

typedef struct {
  Prover *prover;
  const Component *component;
  Term *functions; // of each case of the graph
  Arena *arena;
  TermMap tried;
  bool with_ranges;
} Guess;

static const Edge *edge_at(const Guess *guess, int position) {
  return &guess->prover->graph.edges.items[guess->component->edges.items[position]];
}

static Term after(const Guess *guess, const Edge *edge) {
  budget_spend(&guess->prover->budget, STEPS_PER_EDGE);
  return edge_after(&guess->prover->graph, edge, guess->functions[edge->target]);
}

// Carries the function of one case backwards to all the others. What an edge adds to a variable is
// left out, so that the function can fall there.
static bool spread(Guess *guess, Num constant) {
  int missing = guess->component->cases.count - 1;
  for (bool grew = true; grew && missing;) {
    grew = false;
    for (int i = guess->component->edges.count - 1; i >= 0; i--) {
      const Edge *edge = edge_at(guess, i);
      if (guess->functions[edge->source] || !guess->functions[edge->target]) continue;
      Term sum = after(guess, edge);
      if (!term_is_constant(sum) &&
          !term_is_over(sum, case_variables(&guess->prover->graph, edge->source)))
        continue;
      sum = term_add_constant(sum, num_subtract(constant, term_constant(sum)));
      term_map_set(guess->arena, &guess->tried, sum, TERM_TRUE);
      guess->functions[edge->source] = sum;
      grew = true;
      missing--;
    }
  }
  return !missing;
}

// Makes up for edges that raise the function by a constant, such as a step back before two forward.
static bool lift(Guess *guess) {
  for (int pass = 0; pass < LIFTING_PASSES; pass++) {
    bool lifted = false;
    for (int i = guess->component->edges.count - 1; i >= 0; i--) {
      const Edge *edge = edge_at(guess, i);
      Term next = after(guess, edge), rise = term_subtract(next, guess->functions[edge->source]);
      if (!term_is_constant(rise) || num_sign(term_constant(rise)) <= 0) continue;
      if (edge->source == edge->target) return false;
      guess->functions[edge->source] = next;
      lifted = true;
    }
    if (!lifted) return true;
  }
  return false;
}

static bool edge_entails(const Guess *guess, const Edge *edge, Term fact) {
  if (term_kind(fact) == TERM_TRUTH) return fact == TERM_TRUE;
  return prover_charge(guess->prover, 1) && arith_entails(&edge->facts, fact);
}

static bool ranks(const Guess *guess) {
  bool falls = false;
  for (int i = 0; i < guess->component->edges.count; i++) {
    const Edge *edge = edge_at(guess, i);
    Term before = guess->functions[edge->source], next = after(guess, edge);
    if (!edge_entails(guess, edge, term_le(next, before))) return false;
    falls = falls || (edge_entails(guess, edge, term_lt(next, before)) &&
                      edge_entails(guess, edge, term_le(TERM_ZERO, before)));
  }
  return falls;
}

static bool try_test(Guess *guess, int index, Term test) {
  if (term_kind(test) != TERM_NONNEGATIVE || (fact_is_type_range(test) && !guess->with_ranges) ||
      !term_is_over(test, case_variables(&guess->prover->graph, index)))
    return false;
  Term gap = term_operand(test);
  if (term_map_get(&guess->tried, gap)) return false;
  term_map_set(guess->arena, &guess->tried, gap, TERM_TRUE);
  for (int i = 0; i < guess->component->cases.count; i++)
    guess->functions[guess->component->cases.items[i]] = TERM_NONE;
  guess->functions[index] = gap;
  return spread(guess, term_constant(gap)) && lift(guess) && ranks(guess);
}

// Guards come before the invariant, since they are what the user wrote.
static bool try_edge(Guess *guess, const Edge *edge) {
  int first = guess->prover->graph.cases.items[edge->source].facts.count;
  for (int i = 0; i < edge->facts.count && !budget_exhausted(&guess->prover->budget); i++)
    if (try_test(guess, edge->source, edge->facts.items[(first + i) % edge->facts.count]))
      return true;
  return false;
}

Term *counting_guess(Prover *prover, const Component *component, bool with_ranges) {
  Guess guess = {
      .prover = prover, .component = component, .arena = arena_new(), .with_ranges = with_ranges};
  guess.functions = arena_array(guess.arena, Term, prover->graph.cases.count);
  bool found = false;
  for (int i = 0; i < component->edges.count && !found; i++)
    found = try_edge(&guess, edge_at(&guess, i));
  Term *functions = found ? arena_array(prover->graph.arena, Term, component->cases.count) : NULL;
  for (int i = 0; i < component->cases.count && found; i++)
    functions[i] = guess.functions[component->cases.items[i]];
  arena_free(guess.arena);
  return functions;
}
