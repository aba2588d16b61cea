#include "vc/separation/establish.h"

enum { DEEPEST_SPLIT = 4, MOST_ADVICE = 3, SEARCH_STEPS = 1500 };

typedef struct {
  SepProver *prover;
  Budget *steps;
  SepMismatch mismatch;
} Attempt;

static bool establish(Attempt *attempt, SepState state, const SepDemand *demand, int depth,
                      SepOutcomes *outcomes);

// The whole of a wand, or its hole.
static SepFormula wand_side(FoLogic *logic, const SepAtom *wand, bool is_hole) {
  const SepPredicate *predicate = is_hole ? wand->hole : wand->predicate;
  FoTerm **first = wand->terms.items + (is_hole ? sep_arity(wand->predicate) : 0);
  return sep_formula_use(logic, predicate, fo_terms_copy(logic, first, sep_arity(predicate)),
                         wand->origin);
}

static bool open_within(Attempt *attempt, SepState state, const SepAtom *folded, int depth,
                        SepStates *states) {
  SepProver *prover = attempt->prover;
  *states = (SepStates){0};
  if (folded->kind == SEP_INSTANCE) {
    *states = sep_unfold(prover, state, folded);
    return true;
  }
  SepFormula whole = wand_side(prover->logic, folded, false);
  SepFormula hole = wand_side(prover->logic, folded, true);
  SepOutcomes filled = {0};
  sep_atoms_remove(prover->logic, &state.chunks, folded);
  if (!establish(attempt, state, &(SepDemand){.use.formula = &hole}, depth, &filled)) return false;
  vec_each (rest, &filled) {
    SepOutcomes closed = sep_produce(prover, rest->state, (SepUse){.formula = &whole});
    vec_each (outcome, &closed) vec_push(prover->arena, states, outcome->state);
  }
  return true;
}

bool sep_open(SepProver *prover, SepState state, const SepAtom *folded, SepStates *states) {
  return open_within(&(Attempt){prover, .steps = &(Budget){SEARCH_STEPS}}, state, folded, 0,
                     states);
}

static bool has_chunk(const SepState *state, const SepAtom *chunk) {
  vec_each (other, &state->chunks)
    if (*other == chunk) return true;
  return false;
}

static bool establish_in_all(Attempt *attempt, SepStates states, const SepDemand *demand, int depth,
                             SepOutcomes *outcomes) {
  int count = outcomes->count;
  vec_each (state, &states)
    if (!establish(attempt, *state, demand, depth + 1, outcomes)) {
      outcomes->count = count;
      return false;
    }
  return true;
}

static SepStates split(SepProver *prover, SepState state, FoTerm *condition) {
  SepStates states = {0};
  for (int side = 0; side < 2; side++) {
    SepState part = state;
    sep_assume(prover, &part, side ? condition : fo_not(prover->logic, condition));
    vec_each (term, &condition->arguments)
      if (fo_sort_equal((*term)->sort, prover->logic->integer))
        sep_unfold_decided(prover, &part, *term);
    vec_push(prover->arena, &states, part);
  }
  return states;
}

static bool follow_advice(Attempt *attempt, SepState state, const SepDemand *demand, int depth,
                          SepAdvice advice, SepOutcomes *outcomes) {
  SepStates states;
  for (int i = 0; i < advice.folded.count && i < MOST_ADVICE; i++)
    if (has_chunk(&state, advice.folded.items[i]) &&
        open_within(attempt, state, advice.folded.items[i], depth + 1, &states) &&
        establish_in_all(attempt, states, demand, depth, outcomes))
      return true;
  for (int i = 0; i < advice.conditions.count && i < MOST_ADVICE; i++)
    if (establish_in_all(attempt, split(attempt->prover, state, advice.conditions.items[i]), demand,
                         depth, outcomes))
      return true;
  return false;
}

static bool establish(Attempt *attempt, SepState state, const SepDemand *demand, int depth,
                      SepOutcomes *outcomes) {
  SepProver *prover = attempt->prover;
  if (budget_exhausted(attempt->steps)) return false;
  SepSearch search = {.steps = attempt->steps};
  if (sep_match(prover, state, demand, &search)) {
    vec_push(prover->arena, outcomes, search.outcome);
    return true;
  }
  if (search.mismatch.stage > attempt->mismatch.stage) attempt->mismatch = search.mismatch;
  return sep_proves(prover, &state, prover->logic->falsity) ||
         (depth < DEEPEST_SPLIT &&
          follow_advice(attempt, state, demand, depth, search.advice, outcomes));
}

bool sep_try_establish(SepProver *prover, SepState state, const SepDemand *demand,
                       SepOutcomes *outcomes, SepMismatch *mismatch) {
  Attempt attempt = {prover, .steps = &(Budget){SEARCH_STEPS}};
  *outcomes = (SepOutcomes){0};
  if (establish(&attempt, state, demand, 0, outcomes)) return true;
  *mismatch = attempt.mismatch;
  prover->could_try_harder |= mismatch->stage == SEP_UNPROVED;
  SepSearch search = {&(Budget){SEARCH_STEPS}, .is_last_try = true};
  if (!prover->tries_hard || mismatch->stage != SEP_UNPROVED ||
      !sep_match(prover, state, demand, &search)) {
    if (search.mismatch.stage == SEP_UNPROVED) *mismatch = search.mismatch;
    return false;
  }
  vec_push(prover->arena, outcomes, search.outcome);
  return true;
}

SepFailure sep_explain(const SepProver *prover, SepMismatch mismatch, SepPurpose purpose) {
  Arena *arena = prover->arena;
  const SepOrigin *origin = mismatch.origin;
  if (mismatch.stage == SEP_UNREADABLE) return sep_unreadable(prover, origin);
  if (mismatch.stage == SEP_LEFT_OVER)
    return (SepFailure){
        PROPERTY_LEAKS, purpose.position,
        arena_format(arena, "memory may be left here that %s does not describe", purpose.role),
        origin ? arena_format(arena, "it comes from '%s' at line %d", origin->text,
                              origin->position.line)
               : NULL};
  if (!origin)
    return (SepFailure){PROPERTY_CONTRACTS, purpose.position,
                        arena_format(arena, "%s %s", purpose.role, purpose.failure),
                        "none of its cases fits"};
  return (SepFailure){
      PROPERTY_CONTRACTS, origin->position,
      arena_format(arena, "%s '%s' %s", purpose.role, origin->text, purpose.failure),
      arena_format(arena,
                   mismatch.stage == SEP_MISSING
                       ? "at line %d, the memory that it describes was not found"
                       : "at line %d, what it says of the values was not proved",
                   purpose.position.line)};
}

SepOutcomes sep_establish(SepProver *prover, SepState state, const SepDemand *demand,
                          SepPurpose purpose) {
  SepOutcomes outcomes;
  SepMismatch mismatch;
  if (!sep_try_establish(prover, state, demand, &outcomes, &mismatch))
    sep_fail(prover, sep_explain(prover, mismatch, purpose));
  return outcomes;
}

// The chunks of `before` that the outcome leaves as they were. False if it leaves other memory.
static bool find_untouched(SepProver *prover, const SepState *before, const SepState *after,
                           SepAtoms *untouched) {
  *untouched = (SepAtoms){0};
  vec_each (chunk, &after->chunks)
    if (!has_chunk(before, *chunk) && !sep_is_empty(prover, after, *chunk)) return false;
  vec_each (chunk, &before->chunks)
    if (has_chunk(after, *chunk)) vec_push(prover->arena, untouched, *chunk);
  return true;
}

// What is taken must not depend on the hole, and nothing that is learnt of the hole is kept.
bool sep_package(SepProver *prover, SepState *state, const SepAtom *wand, Budget *steps) {
  SepFormula whole = wand_side(prover->logic, wand, false);
  SepFormula hole = wand_side(prover->logic, wand, true);
  Attempt attempt = {prover, .steps = steps};
  bool was_supposing = prover->is_supposing, holds = true;
  prover->is_supposing = true;
  SepOutcomes holes = sep_produce(prover, *state, (SepUse){.formula = &hole}), ends = {0};
  vec_each (start, &holes)
    holds =
        holds && establish(&attempt, start->state, &(SepDemand){.use.formula = &whole}, 1, &ends);
  SepAtoms rest = state->chunks, untouched;
  for (int i = 0; holds && i < ends.count; i++) {
    holds = find_untouched(prover, state, &ends.items[i].state, &untouched) &&
            (!i || (untouched.count == rest.count &&
                    (!rest.count || !memcmp(rest.items, untouched.items,
                                            vec_item_size(&rest) * (size_t)rest.count))));
    rest = untouched;
  }
  prover->is_supposing = was_supposing;
  if (holds) state->chunks = rest;
  return holds;
}
