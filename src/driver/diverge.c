#include "driver/diverge.h"

#include "arith/arith.h"
#include "kernel/hang.h"
#include "kernel/judge.h"
#include "termination/search.h"

enum { REPLAY_STEPS = 30000, RANKING_STEPS = 1500, MOST_CHANGED_INPUTS = 4 };

typedef struct {
  int extra_rounds; // a sign or an order among variables may take a few rounds to settle
  bool finds_strides;
  int64_t steps; // for each input
} Level;

// A glance at each input comes first, so that a run which is merely long does not starve the
// others.
static const Level glance = {1, false, 2000};
static const Level levels[] = {{1, false, 30000}, {1, true, 30000},    {12, false, 30000},
                               {12, true, 30000}, {100, false, 30000}, {100, true, 30000}};

static int choices_to_settle(const Input *input) {
  int rounds = 0;
  vec_each (choices, &input->choices) {
    int count = choices->values.count;
    while (count > 1 &&
           num_equal(choices->values.items[count - 1], choices->values.items[count - 2]))
      count--;
    choices->values.count = count;
    rounds += count - 1;
  }
  return rounds;
}

// Ranking the loops that end narrows down the one that does not.
static Judgement judge_and_locate(Arena *arena, const Checked *divergence) {
  Judgement judgement = judge_divergence(arena, divergence, NULL, &(Budget){REPLAY_STEPS});
  if (judgement.verdict != VERDICT_REFUTED ||
      hang_locate(arena, divergence, NULL).certainty == HANG_ALONE)
    return judgement;
  const Ranking *ranking =
      termination_search(arena, checked_system(divergence), &(Budget){RANKING_STEPS});
  return judge_divergence(arena, divergence, ranking, &(Budget){REPLAY_STEPS});
}

static Judgement try_level(Arena *arena, ShapeSearch *shapes, const Inputs *inputs, Level level,
                           Budget *budget) {
  for (int i = inputs->count - 1; i >= 0 && !budget_exhausted(budget); i--) {
    const Input *script = &inputs->items[i];
    Claim claim = {CLAIM_DIVERGENCE, script, choices_to_settle(script) + level.extra_rounds};
    Budget share = {level.steps};
    const Checked *checked = shape_search_divergence(
        shapes, arena_copy(arena, &claim, sizeof claim), level.finds_strides, &share);
    budget_spend(budget, level.steps - share.steps);
    if (!checked) continue;
    Judgement judgement = judge_and_locate(arena, checked);
    judgement.counterexample = script;
    if (judgement.verdict == VERDICT_REFUTED) return judgement;
    budget_spend(budget, REPLAY_STEPS / 10);
  }
  return (Judgement){.verdict = VERDICT_UNKNOWN};
}

Judgement diverge_search(Arena *arena, ShapeSearch *shapes, const Inputs *inputs, int64_t steps) {
  Judgement judgement = try_level(arena, shapes, inputs, glance, &(Budget){steps / 3});
  Budget budget = {steps};
  for (size_t i = 0; i < G_N_ELEMENTS(levels) && judgement.verdict != VERDICT_REFUTED; i++)
    judgement = try_level(arena, shapes, inputs, levels[i], &budget);
  return judgement;
}

// Keeps the arguments that the fact does not mention.
static Input with_arguments(Arena *arena, Input input, const Heap *pre, Term fact,
                            const TermMap *model) {
  vec_unshare(arena, &input.arguments);
  for (int i = 0; i < input.arguments.count; i++) {
    Term value = term_map_get(model, pre->slots.items[i].term);
    if (value && term_mentions(fact, pre->slots.items[i].term))
      input.arguments.items[i].number = term_constant(value);
  }
  return input;
}

Inputs diverge_break_condition(Arena *arena, const Checked *safety, const Terms *condition,
                               const Inputs *inputs) {
  const Heap *pre = &checked_proof(safety)->contracts.items[0].pre;
  Inputs changed = {0};
  vec_each (fact, condition) {
    Terms outside = checked_system(safety)->locations.items[0].invariant;
    outside.capacity = outside.count;
    vec_push(arena, &outside, term_not(*fact));
    TermMap model = {0};
    if (!arith_model(arena, &outside, &model)) continue;
    for (int i = 0; i < inputs->count && i < MOST_CHANGED_INPUTS; i++)
      vec_push(arena, &changed, with_arguments(arena, inputs->items[i], pre, *fact, &model));
  }
  return changed;
}
