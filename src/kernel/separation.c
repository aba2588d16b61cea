#include "kernel/separation.h"

#include "vc/separation/lemma.h"

#include <assert.h>

static void add_finding(Arena *arena, Judgement *judgement, SepFailure failure) {
  vec_push(arena, &judgement->findings,
           (Finding){failure.property, failure.position, failure.message, failure.detail, NULL});
}

static void judge_lemma(SepTheory *theory, const AcslDefinition *lemma, ProveAxioms axioms,
                        Judgement *judgement) {
  ProveGoal goal = {
      .formula = sep_theory_statement(theory, lemma), .failure = "", .is_lemma = true};
  ProveGoal step = {.formula = sep_induction_on_lengths(theory->lists, goal.formula),
                    .failure = ""};
  if ((step.formula && prove_briefly(theory->logic, theory->solvers, axioms, &step)) ||
      prove_goal(theory->logic, theory->solvers, axioms, &goal, NULL))
    judgement->verdict = VERDICT_PROVED;
  else
    add_finding(
        theory->logic->arena, judgement,
        (SepFailure){PROPERTY_CONTRACTS, lemma->position, "this lemma is not proved", NULL});
}

static void take_report(Arena *arena, const SepReport *report, Judgement *judgement) {
  if (!report->is_proved) {
    add_finding(arena, judgement, report->failure);
    return;
  }
  judgement->verdict = VERDICT_PROVED;
  judgement->recursion = report->recursion;
  for (int i = 0; i < judgement->loops.count; i++) {
    judgement->loops.items[i].verdict = VERDICT_PROVED;
    judgement->loops.items[i].reason = report->loops[i].reason;
    judgement->loops.items[i].invariant = report->loops[i].invariant;
  }
  if (report->is_vacuous)
    vec_push(arena, &judgement->notes, "its precondition contradicts itself or the axioms");
}

static void judge(SepTheory *theory, SepOptions options, SepReport *report, Judgement *judgement) {
  const Function *function = judgement->function;
  const AcslDefinition *lemma = function->annotations ? function->annotations->lemma : NULL;
  ProveAxioms axioms = sep_theory_axioms(theory, lemma);
  if (lemma) {
    assert(lemma == function->annotations->last_lemma);
    judge_lemma(theory, lemma, axioms, judgement);
  } else {
    *report = sep_verify(theory, axioms, function, options);
    take_report(theory->logic->arena, report, judgement);
  }
}

Judgement separation_judge(const SeparationTask *task, SepReport *report) {
  Arena *arena = task->arena;
  Judgement *judgement = arena_one(arena, Judgement);
  judgement->function = task->function;
  vec_each (loop, &task->function->loops)
    vec_push(arena, &judgement->loops, (LoopVerdict){.position = loop->position});
  *report = (SepReport){0};
  Rejection *rejection = arena_copy(arena, &(Rejection){.arena = arena}, sizeof *rejection);
  if (!setjmp(rejection->exit))
    judge(sep_theory_new(fo_logic_new(arena), task->program, task->solvers, rejection),
          task->options, report, judgement);
  else
    add_finding(arena, judgement,
                (SepFailure){PROPERTY_CONTRACTS, rejection->error.position,
                             rejection->error.message, NULL});
  return *judgement;
}
