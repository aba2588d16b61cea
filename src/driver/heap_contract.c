#include "driver/heap_contract.h"

#include "bugs/heap_search.h"
#include "kernel/separation.h"
#include "report/describe.h"

enum { FEW_INPUTS = 40, SMALL_INPUT = 3, MANY_INPUTS = 1500, LARGE_INPUT = 6 };

static const char *join_clauses(Arena *arena, const Function *function, AcslClauseKind kind) {
  const char *all = NULL;
  vec_each (clause, &function->annotations->contract) {
    if (clause->kind != kind) continue;
    const char *text = clause->subject;
    all = all ? arena_format(arena, "(%s) && (%s)", all, text) : text;
  }
  return all ? all : "emp";
}

// NULL if it cannot be translated; the proof then says why.
static const SepContract *translate(SepTheory *theory, const Function *function) {
  if (setjmp(theory->rejection->exit)) return NULL;
  return sep_contract_of(theory, function);
}

// The cheap before the dear: a few inputs, short proofs, many inputs, long proofs.
static Judgement decide(SeparationTask task) {
  Rejection rejection = {.arena = task.arena};
  SepTheory *theory =
      sep_theory_new(fo_logic_new(task.arena), task.program, task.solvers, &rejection);
  const SepContract *contract =
      annotation_has_contract(task.function) ? translate(theory, task.function) : NULL;
  Judgement judgement = {0};
  bool could_try_harder = true;
  for (int round = 0; round < 2 && judgement.verdict == VERDICT_UNKNOWN; round++) {
    HeapSearch search = heap_search(theory, contract, task.function, task.options.properties,
                                    !contract ? 0
                                    : round   ? MANY_INPUTS
                                              : FEW_INPUTS,
                                    round ? LARGE_INPUT : SMALL_INPUT);
    if (search.judgement.verdict == VERDICT_REFUTED) {
      search.judgement.findings.items[0].input =
          describe_input(task.arena, task.program, search.judgement.counterexample);
      return search.judgement;
    }
    task.options.tries_hard = round;
    if (could_try_harder) judgement = separation_judge(&task, &could_try_harder);
  }
  return judgement;
}

bool heap_contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function, bool is_whole_program, Judgement *judgement) {
  Properties about_annotations = 1U << PROPERTY_CONTRACTS | 1U << PROPERTY_ASSERTIONS;
  if (!annotation_uses_heap(program, function) ||
      (is_whole_program && !(options->question.properties & about_annotations)))
    return false;
  Diagnostics errors = {0};
  ProveSolvers *solvers = prove_solvers_open(arena, options->drivers, NULL, &errors);
  const char *reason = solvers ? prove_begin(solvers, function->position.file, function->name)
                               : errors.items[0].message;
  *judgement = (Judgement){.function = function};
  if (reason)
    vec_push(arena, &judgement->findings,
             {PROPERTY_CONTRACTS, function->position, .message = reason});
  else
    *judgement = decide(
        (SeparationTask){arena, program, function, solvers, {options->question.properties, !options->infers_nothing, false}});
  if (judgement->verdict == VERDICT_PROVED && annotation_has_contract(function)) {
    judgement->precondition = join_clauses(arena, function, CLAUSE_REQUIRES);
    judgement->postcondition = join_clauses(arena, function, CLAUSE_ENSURES);
  }
  if (!solvers) return true;
  prove_end(solvers);
  prove_solvers_close(solvers, &errors);
  return true;
}
