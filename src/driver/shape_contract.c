#include "driver/shape_contract.h"

#include "ir/annotation.h"

#include "driver/contract_text.h"
#include "kernel/judge.h"

Judgement shape_contract_judge(Arena *arena, const Program *program, const Function *function,
                               Properties properties, bool is_whole_program, Guidance guidance,
                               bool *is_understood) {
  Task task = {machine_new(arena, program), function, properties, is_whole_program};
  written_enable(task.machine);
  guidance.known = written_predicates(task.machine);
  task.machine->heeds_annotations = annotation_concerns(program, function);
  const WrittenFunction *written = written_function(task.machine, function);
  bool has_contract = written_has_contract(task.machine, function);
  Diagnostic error = written           ? written->error
                     : program->theory ? program->theory->error
                                       : (Diagnostic){0};
  if (!error.message && has_contract && is_whole_program)
    error = (Diagnostic){function->position,
                         "the checker of shapes reads no contract of an entry point"};
  if (!error.message && written && function->annotations->lemma)
    error = (Diagnostic){function->position, "the checker of shapes proves no lemmas"};
  *is_understood = !error.message;
  if (error.message)
    return judge_unknown(arena, &task,
                         &(Finding){PROPERTY_CONTRACTS, error.position, error.message, NULL, NULL});
  Judgement judgement = analyze_task(arena, &task, &guidance);
  if (judgement.verdict == VERDICT_PROVED && has_contract) contract_show(arena, &judgement);
  return judgement;
}
