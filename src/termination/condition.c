// Tries the signs of the inputs, one at a time and then together, their order, and upper limits.
#include "termination/condition.h"

#include "arith/arith.h"
#include "kernel/honesty.h"
#include "termination/search.h"

enum {
  MOST_INPUTS = 8,
  MOST_PROPOSALS = 3,
  TRIAL_STEPS = 1500,
  TOTAL_STEPS = 60000,
  LEAST_LIMIT = 126, // no type is so narrow that a counter wraps round before this
};

typedef struct {
  Arena *arena, *scratch;
  const Task *task;
  System system; // with locations of its own
  Terms known, inputs;
  Budget budget;
  Conditions found;
} Trials;

static bool ends_under(Trials *trials, const Terms *condition) {
  if (budget_exhausted(&trials->budget)) return false;
  arena_reset(trials->scratch);
  Terms *start = &trials->system.locations.items[0].invariant;
  *start = trials->known;
  start->capacity = start->count;
  vec_each (fact, condition) vec_push(trials->scratch, start, *fact);
  if (arith_contradictory(start)) return false;
  Budget budget = {TRIAL_STEPS};
  const Ranking *ranking = termination_search(trials->scratch, &trials->system, &budget);
  budget_spend(&trials->budget, trials->system.transitions.count + TRIAL_STEPS - budget.steps);
  return ranking_check(&trials->system, ranking,
                       arena_array(trials->scratch, bool, trials->system.locations.count));
}

static bool try_fact(Trials *trials, Term fact) {
  Terms condition = {0};
  vec_push(trials->arena, &condition, fact);
  if (trials->found.count == MOST_PROPOSALS || !honesty_allows_fact(trials->task, fact) ||
      arith_entails(&trials->known, fact) || !ends_under(trials, &condition))
    return false;
  vec_push(trials->arena, &trials->found, condition);
  return true;
}

static Term at_least(int least, Term input) { return term_le(term_int(least), input); }

static bool try_sign(Trials *trials, Term input) {
  bool has_sign = arith_entails(&trials->known, at_least(0, input));
  return try_fact(trials, at_least(0, input)) ||
         (!has_sign && try_fact(trials, term_ne(input, TERM_ZERO))) ||
         try_fact(trials, at_least(1, input)) || try_fact(trials, at_least(2, input));
}

// Starts with every input positive, and weakens each fact as far as the loops still end.
static void try_all_signs(Trials *trials) {
  Terms condition = {0};
  vec_each (input, &trials->inputs) vec_push(trials->arena, &condition, at_least(1, *input));
  if (!ends_under(trials, &condition)) return;
  for (int i = condition.count - 1; i >= 0; i--) {
    Term *fact = &condition.items[i], input = trials->inputs.items[i];
    *fact = TERM_TRUE;
    if (ends_under(trials, &condition)) {
      vec_remove(&condition, i);
      continue;
    }
    *fact = at_least(0, input);
    if (!ends_under(trials, &condition)) *fact = at_least(1, input);
  }
  if (condition.count > 1) vec_push(trials->arena, &trials->found, condition);
}

// Only a loop that waits for two values to meet asks for an order; for others it would bound the
// number of rounds.
static bool waits_for_equality(const System *system) {
  vec_each (transition, &system->transitions)
    vec_each (fact, &transition->guard)
      if (term_kind(*fact) == TERM_DISEQUATION && term_node(*fact)->count == 2) return true;
  return false;
}

static bool ends_up_to(Trials *trials, Term input, Num limit) {
  Term fact = term_le(input, term_number(limit));
  return ends_under(trials, &(Terms){&fact, 1, 1});
}

// The greatest limit, by bisection. The honest ones are the ranges of counters.
static void try_limit(Trials *trials, Term input) {
  Interval range = arith_bounds(&trials->known, input);
  Num low = num(LEAST_LIMIT), high = range.high;
  if (!range.has_high || num_compare(high, low) <= 0 || !ends_up_to(trials, input, low)) return;
  while (num_compare(num_add(low, num(1)), high) < 0) {
    Num middle = num_floor_divide(num_add(low, high), num(2));
    *(ends_up_to(trials, input, middle) ? &low : &high) = middle;
  }
  try_fact(trials, term_le(input, term_number(low)));
}

// The integer arguments and the integers in cells, but not the sizes of structures.
static Terms list_inputs(Arena *arena, const Heap *pre, const Terms *variables) {
  Terms inputs = {0};
  vec_each (slot, &pre->slots) {
    bool is_input = terms_contain(variables, slot->term) && inputs.count < MOST_INPUTS;
    vec_each (instance, &pre->instances) is_input &= instance->size != slot->term;
    vec_each (chunk, &pre->chunks) is_input = is_input && !term_mentions(chunk->size, slot->term);
    if (is_input) terms_add(arena, &inputs, slot->term);
  }
  return inputs;
}

Conditions conditions_propose(Arena *arena, const Checked *safety) {
  Trials trials = {arena, arena_new(), checked_task(safety), *checked_system(safety),
                   .budget = {TOTAL_STEPS}};
  vec_unshare(arena, &trials.system.locations);
  const Location *start = trials.system.locations.items;
  trials.known = start->invariant;
  trials.inputs =
      list_inputs(arena, &checked_proof(safety)->contracts.items[0].pre, &start->variables);
  // If the loops end anyway, something else stands in the way of a proof.
  if (trials.inputs.count && ends_under(&trials, &(Terms){0})) trials.inputs.count = 0;
  vec_each (input, &trials.inputs) try_sign(&trials, *input);
  if (!trials.found.count && trials.inputs.count > 1) try_all_signs(&trials);
  if (!trials.found.count && waits_for_equality(&trials.system))
    vec_each (a, &trials.inputs)
      vec_each (b, &trials.inputs)
        if (a != b) try_fact(&trials, term_le(*a, *b));
  if (!trials.found.count)
    vec_each (input, &trials.inputs) try_limit(&trials, *input);
  arena_free(trials.scratch);
  return trials.found;
}
