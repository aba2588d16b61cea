// Matches the calls in a quantifier's body against those of the model, by their values.
#include "prove/instances/search.h"

enum { MIXER = 1000003, NOVEL_COST = 2, CONFLICT_REACH = 4 };

typedef struct {
  Guess guess;
  Candidate candidate;
} Match;

static guint hash_candidate(gconstpointer pointer) {
  const Candidate *candidate = pointer;
  size_t hash = GPOINTER_TO_SIZE(candidate->plan);
  for (int i = 0; i < candidate->plan->count; i++)
    hash = hash * MIXER + (size_t)candidate->matched[i]->id;
  return (guint)hash;
}

static gboolean is_same_candidate(gconstpointer first, gconstpointer second) {
  const Candidate *a = first, *b = second;
  return a->plan == b->plan &&
         memcmp(a->matched, b->matched, sizeof(Ground *) * (size_t)a->plan->count) == 0;
}

GHashTable *match_new_set(void) { return g_hash_table_new(hash_candidate, is_same_candidate); }

static void defer(Search *search, int level) {
  search->next_level = MIN(search->next_level, level);
}

// An instance costs what its terms did, and more if it brings new ones that may call for others.
static void weigh(Match *match, int cost) {
  Guess *guess = &match->guess;
  Search *search = guess->search;
  Candidate candidate = match->candidate;
  Source source = candidate.quantifier->known->source;
  guess->missing = 0;
  guess->is_novel = false;
  guess->matched = candidate.matched;
  guess->matched_count = candidate.plan->count;
  Num value = num(0);
  bool is_known = model_guess(guess, candidate.quantifier->parts[0], &value);
  bool is_bound = source == SOURCE_AXIOM && candidate.quantifier->rule->call_count == 1 &&
                  !candidate.plan->cost;
  guess->matched_count = 0;
  if (is_known && num_sign(value) && !is_bound) return;
  candidate.is_conflict = is_known;
  if (!is_known && guess->is_novel) cost += NOVEL_COST;
  if (!is_known && source == SOURCE_LEMMA) cost += guess->missing;
  if (!is_known && source == SOURCE_AXIOM) cost++;
  if (g_hash_table_contains(search->tried, &candidate)) return;
  candidate.cost = cost;
  candidate.order = search->candidates.count;
  int needed = is_known ? cost - CONFLICT_REACH : cost;
  if (needed > search->level) defer(search, needed);
  else vec_push(search->round_arena, &search->candidates, candidate);
}

static bool make_move(Guess *guess, const RuleStep *step, const RuleMove *move, Ground *term) {
  Num given = (step->pattern ? term->parts[move->argument] : term)->known->value, own = num(0);
  if (step->pattern && move->variable == RULE_NO_VARIABLE)
    return model_guess(guess, step->pattern->parts[move->argument], &own) && num_equal(own, given);
  if (move->rest) {
    if (!model_guess(guess, move->rest, &own)) return false;
    given = num_subtract(given, own);
    if (step->pattern && num_sign(num_remainder(given, move->factor))) return false;
    given =
        num_multiply(num(num_sign(move->factor)), num_floor_divide(given, num_abs(move->factor)));
  }
  guess->values[move->variable] = given;
  return true;
}

// Whether an earlier term gives a loose step's variable the same value.
static bool repeats(const RuleStep *step, const Grounds *terms, int index) {
  int argument = step->moves.items->argument;
  for (int i = 0; i < index; i++)
    if (num_equal(terms->items[i]->parts[argument]->known->value,
                  terms->items[index]->parts[argument]->known->value))
      return true;
  return false;
}

static void take_step(Match *match, int index, int generation) {
  Search *search = match->guess.search;
  const RulePlan *plan = match->candidate.plan;
  if (index == plan->count) {
    weigh(match, generation + plan->cost);
    return;
  }
  const RuleStep *step = &plan->steps[index];
  const Grounds *terms = step->pattern       ? model_family(search, step->pattern->head)
                         : step->wants_index ? &search->indexes
                                             : &search->simple;
  bool is_loose = plan->cost && index == plan->count - 1;
  // The first simple term is 0.
  int count = !terms ? 0 : !step->pattern && step->moves.items->rest ? 1 : terms->count;
  for (int i = 0; i < count && search->work-- > 0; i++) {
    Ground *term = match->candidate.matched[index] = terms->items[i];
    if (!step->pattern &&
        term->sort->type !=
            match->candidate.quantifier->parts[1 + step->moves.items->variable]->sort->type)
      continue;
    if (is_loose && step->pattern && repeats(step, terms, i)) continue;
    const Ground *origin =
        is_loose && step->pattern ? term->parts[step->moves.items->argument] : term;
    bool fits = true;
    for (int j = 0; fits && j < step->moves.count; j++)
      fits = make_move(&match->guess, step, &step->moves.items[j], term);
    if (fits) take_step(match, index + 1, MAX(generation, origin->known->generation));
  }
}

void match_quantifier(Search *search, Ground *quantifier) {
  if (!quantifier->rule) quantifier->rule = rule_new(search->store, quantifier, NULL);
  Match match = {.guess.search = search, .candidate.quantifier = quantifier};
  int generation = quantifier->known->generation;
  vec_each (plan, &quantifier->rule->plans) {
    // An axiom says nothing of use until the problem has some of its terms.
    if (plan->cost && plan->count == 1 && quantifier->known->source != SOURCE_FACT) continue;
    match.candidate.plan = plan;
    int needed = plan->cost + (plan->cost && quantifier->known->source == SOURCE_LEMMA);
    if (needed > search->level) defer(search, needed);
    else take_step(&match, 0, generation);
  }
}

Ground *match_instance(Search *search, const Candidate *candidate) {
  GroundStore *store = search->store;
  const Ground *quantifier = candidate->quantifier;
  Ground *values[RULE_MOST_VARIABLES] = {0};
  for (int i = 0; i < candidate->plan->count; i++) {
    const RuleStep *step = &candidate->plan->steps[i];
    vec_each (move, &step->moves) {
      if (move->variable == RULE_NO_VARIABLE) continue;
      Ground *value =
          step->pattern ? candidate->matched[i]->parts[move->argument] : candidate->matched[i];
      if (move->rest) {
        value = ground_add(store, value, num(-1),
                           ground_substitute(store, move->rest, quantifier, values));
        value = ground_product(store, ground_number(store, num(num_sign(move->factor))),
                               ground_floor(store, value, num_abs(move->factor)));
      }
      values[move->variable] = value;
    }
  }
  return ground_substitute(store, quantifier->parts[0], quantifier, values);
}
