#include "entail/search/seek.h"

#include "entail/search/induct.h"
#include "entail/search/segments.h"

#include <glib.h>

enum {
  FIRST_TRIALS = 6,
  TRIALS_PER_ROUND = 6,
  MOST_FUEL = 8,
  FIRST_ROUND_STEPS = 30000,
  MOST_CASE_SPLITS = 20000,
  SHALLOW_STEPS = 1000,
  DEEPEST_SHALLOW_MODEL = 8,
};

// The sampler's last model becomes one of the statement's variables.
static bool test_refutes(Seeker *seeker, const Sequent *sequent, int trials, bool *has_models) {
  Truth truth = sampler_test(seeker->sampler, sequent, trials, TERM_NONE);
  *has_models |= truth != TRUTH_UNKNOWN;
  if (truth == TRUTH_FALSE) sampler_rebase(seeker->sampler, &sequent->slots);
  return truth == TRUTH_FALSE;
}

static bool prove_within(Seeker *seeker, const Subgoal *goal, int fuel, int64_t steps) {
  int64_t withheld = MAX(0, seeker->budget->steps - steps);
  seeker->budget->steps -= withheld;
  seeker->trials = TRIALS_PER_ROUND * (fuel + 1);
  bool is_proved = induct_prove(seeker, goal, fuel);
  seeker->budget->steps += withheld;
  return is_proved;
}

// Each round allows deeper induction, and looks harder for a countermodel.
static Truth alternate(Seeker *seeker, const Subgoal *goal, bool has_models) {
  Sequent survivor;
  bool is_refutation = terms_contain(&goal->sequent.right.facts, TERM_FALSE);
  if (is_refutation || !has_models) {
    if (subgoal_refute(seeker, goal, MOST_CASE_SPLITS, &survivor)) return TRUTH_TRUE;
    if (test_refutes(seeker, &survivor, 4 * FIRST_TRIALS, &has_models)) return TRUTH_FALSE;
  }
  for (int limit = 1; limit <= DEEPEST_SHALLOW_MODEL && !has_models; limit++)
    if (seeker_refutes(seeker, &survivor, (Style){.limit = limit, .steps = SHALLOW_STEPS}))
      return TRUTH_FALSE;
  seeker->traits = theory_traits(seeker->argument.theory);
  for (int fuel = 1; fuel <= MOST_FUEL && !budget_exhausted(seeker->budget); fuel++) {
    int64_t steps = (int64_t)FIRST_ROUND_STEPS << 2 * MIN(fuel - 1, 3);
    if (prove_within(seeker, goal, fuel, steps)) return TRUTH_TRUE;
    if (test_refutes(seeker, &goal->sequent, TRIALS_PER_ROUND << MIN(2 * fuel, 11), &has_models))
      return TRUTH_FALSE;
    Style deep = {.is_deep = true, .steps = seeker->budget->steps / 4 * 3};
    if (fuel == (is_refutation ? 1 : 3) && !has_models && seeker_refutes(seeker, &survivor, deep))
      return TRUTH_FALSE;
  }
  return TRUTH_UNKNOWN;
}

static Truth seek(Seeker *seeker, const Sequent *statement) {
  Theory *theory = seeker->argument.theory;
  Sequent followed = *statement;
  followed.slots = sequent_universals(seeker->arena, statement);
  Subgoal goal;
  seeker_add_lemma(seeker, &followed, &goal);
  bool has_only_segments = theory_has_only_segments(theory), has_models = false;
  if (!has_only_segments) {
    if (test_refutes(seeker, &goal.sequent, FIRST_TRIALS, &has_models)) return TRUTH_FALSE;
    Style deep = {.is_deep = true, .steps = SHALLOW_STEPS};
    if (!has_models && seeker_refutes(seeker, &goal.sequent, deep)) return TRUTH_FALSE;
  }
  theory_summarise(theory, seeker->budget);
  goal.sequent = sequent_start(seeker->scratch, &followed);
  Truth truth = has_only_segments ? segments_decide(seeker, &goal) : TRUTH_UNKNOWN;
  return truth == TRUTH_UNKNOWN ? alternate(seeker, &goal, has_models) : truth;
}

Truth seek_evidence(Theory *theory, const Sequent *statement, Budget *budget, Argument *argument,
                    Model *countermodel) {
  Seeker seeker = {theory->arena,
                   arena_new(),
                   budget,
                   {.theory = theory},
                   .sampler = sampler_new(theory, budget)};
  Truth truth = seek(&seeker, statement);
  arena_free(seeker.scratch);
  *argument = seeker.argument;
  *countermodel = *sampler_model(seeker.sampler);
  sampler_free(seeker.sampler);
  return truth;
}
