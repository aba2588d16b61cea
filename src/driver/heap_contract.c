#include "driver/heap_contract.h"

#include "bugs/heap_search.h"
#include "driver/contract_text.h"
#include "kernel/separation.h"

enum { FEW_INPUTS = 40, SMALL_INPUT = 3, MANY_INPUTS = 1500, LARGE_INPUT = 6 };

// NULL if it cannot be translated; the proof then says why.
static const SepContract *translate(SepTheory *theory, const Function *function) {
  if (setjmp(theory->rejection->exit)) return NULL;
  return sep_contract_of(theory, function);
}

// The cheap before the dear: a few inputs, short proofs, many inputs, long proofs.
static Judgement decide(SeparationTask task, SepReport *report) {
  Rejection rejection = {.arena = task.arena};
  SepTheory *theory =
      sep_theory_new(fo_logic_new(task.arena), task.program, task.solvers, &rejection);
  const SepContract *contract =
      annotation_has_contract(task.function) ? translate(theory, task.function) : NULL;
  Judgement judgement = {0};

  for (int round = 0; round < 2 && judgement.verdict == VERDICT_UNKNOWN; round++) {
    HeapSearch search = heap_search(theory, contract, task.function, task.options.properties,
                                    !contract ? 0
                                    : round   ? MANY_INPUTS
                                              : FEW_INPUTS,
                                    round ? LARGE_INPUT : SMALL_INPUT);
    if (search.judgement.verdict == VERDICT_REFUTED) {
      search.judgement.findings.items[0].input =
          contract_describe_input(task.arena, task.program, &search.judgement);
      return search.judgement;
    }
    task.options.tries_hard = round, task.options.infers_data = report->infers_data;
    if (!round || report->could_try_harder) judgement = separation_judge(&task, report);
  }
  return judgement;
}

Judgement heap_contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                              const Function *function, bool is_whole_program) {
  // The executor's own questions need Z3 in this process, whichever provers were chosen.
  Strings drivers = {0};
  if (options->drivers.count) vec_push(arena, &drivers, "z3");
  vec_each (name, &options->drivers)
    if (strcmp(*name, "z3") != 0) vec_push(arena, &drivers, *name);
  Diagnostics errors = {0};
  ProveSolvers *solvers = prove_solvers_open(arena, drivers, NULL, &errors);
  const char *reason = solvers ? prove_begin(solvers, function->position.file, function->name)
                               : errors.items[0].message;
  if (is_whole_program && program->at_exit)
    reason = "atexit is not supported under a heap contract";
  SepOptions effort = {options->question.properties, .infers = !options->infers_nothing};
  SepReport report = {0};
  Judgement judgement = {.function = function};
  if (reason)
    vec_push(arena, &judgement.findings,
             {PROPERTY_CONTRACTS, function->position, .message = reason});
  else judgement = decide((SeparationTask){arena, program, function, solvers, effort}, &report);
  if (judgement.verdict == VERDICT_PROVED) {
    if (annotation_has_contract(function)) contract_show(arena, &judgement);
    contract_list_assumptions(arena, program, report.callees.items, report.callees.count,
                              &judgement);
  }
  if (!solvers) return judgement;
  prove_end(solvers);
  prove_solvers_close(solvers, &errors);
  return judgement;
}
