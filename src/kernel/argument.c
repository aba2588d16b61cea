#include "kernel/argument.h"

#include "entail/calculus/summary.h"

typedef struct {
  bool is_used;
  Ints level_uses; // the lemmas that it uses on a heap that may be as large as its own
  int level_users;
} Usage;

typedef struct {
  Arena *arena;
  const Argument *argument;
  Usage *usages;
  Ints used;
  Sequents *leaves;
  int lemma;
} Checker;

static void note_use(Checker *checker, const Sequent *sequent, const Inference *use) {
  Usage *usage = &checker->usages[use->lemma];
  if (!usage->is_used) vec_push(checker->arena, &checker->used, use->lemma);
  usage->is_used = true;
  if (sequent_shrinks_to(sequent, &use->atoms)) return;
  vec_push(checker->arena, &checker->usages[checker->lemma].level_uses, use->lemma);
  usage->level_users++;
}

static bool check_proof(Checker *checker, Arena *arena, Sequent *sequent, const Inference *proof);

static bool check_premise(Checker *checker, const Sequent *sequent, const Inference *proof,
                          int premise) {
  Arena *arena = arena_new();
  Sequent next = sequent_copy(arena, sequent);
  inference_apply(arena, checker->argument, &next, proof, premise);
  bool holds = check_proof(checker, arena, &next, proof->premises.items[premise]);
  arena_free(arena);
  return holds;
}

// Follows the last premise of each inference in place.
static bool check_proof(Checker *checker, Arena *arena, Sequent *sequent, const Inference *proof) {
  while (proof && inference_applies(checker->argument, sequent, proof) &&
         proof->premises.count == inference_premise_count(sequent, proof)) {
    if (proof->rule == RULE_LEMMA || proof->rule == RULE_FRAME_BY_LEMMA)
      note_use(checker, sequent, proof);
    if (proof->rule == RULE_AXIOM && sequent->is_open)
      vec_push(checker->arena, checker->leaves, sequent_keep(checker->arena, sequent));
    int last = -1;
    for (int i = 0; i < proof->premises.count; i++) {
      if (proof->rule == RULE_CASES && !proof->premises.items[i]) continue;
      if (last >= 0 && !check_premise(checker, sequent, proof, last)) return false;
      last = i;
    }
    if (last < 0) return true;
    inference_apply(arena, checker->argument, sequent, proof, last);
    proof = proof->premises.items[last];
  }
  return false;
}

// The uses that do not shrink the heap have no cycle if the lemmas can be sorted along them.
static bool cycles_shrink(Checker *checker) {
  Ints sorted = {0};
  vec_each (lemma, &checker->used)
    if (checker->usages[*lemma].level_users == 0) vec_push(checker->arena, &sorted, *lemma);
  for (int i = 0; i < sorted.count; i++)
    vec_each (lemma, &checker->usages[sorted.items[i]].level_uses)
      if (--checker->usages[*lemma].level_users == 0) vec_push(checker->arena, &sorted, *lemma);
  return sorted.count == checker->used.count;
}

bool argument_check(Arena *arena, Argument *argument, const Sequent *statement, Sequents *leaves) {
  if (argument->lemmas.count == 0) return false;
  argument->lemmas.items[0].statement = *statement;
  Checker checker = {arena, argument, arena_array(arena, Usage, argument->lemmas.count),
                     .leaves = leaves};
  checker.usages[0].is_used = true;
  vec_push(arena, &checker.used, 0);
  Arena *scratch = arena_new();
  bool holds = summary_holds(scratch, argument->theory);
  // A statement is checked for its form before any use of it is.
  vec_each (lemma, &argument->lemmas) holds = holds && statement_is_well_formed(&lemma->statement);
  for (int i = 0; holds && i < checker.used.count; i++) {
    checker.lemma = checker.used.items[i];
    const Lemma *lemma = &argument->lemmas.items[checker.lemma];
    arena_reset(scratch);
    Sequent start = sequent_start(scratch, &lemma->statement);
    holds = check_proof(&checker, scratch, &start, lemma->proof);
  }
  arena_free(scratch);
  return holds && cycles_shrink(&checker);
}

bool countermodel_check(Theory *theory, const Model *model, const Sequent *statement,
                        Budget *budget) {
  Evaluator *evaluator = evaluator_new(theory);
  bool refutes =
      model->stack.count == statement->variable_count &&
      evaluator_run(evaluator, model, &statement->left, false, budget) == TRUTH_TRUE &&
      evaluator_run(evaluator, model, &statement->right, statement->is_open, budget) == TRUTH_FALSE;
  evaluator_free(evaluator);
  return refutes;
}
