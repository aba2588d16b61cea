#include "driver/shape_contract.h"

#include "ir/annotation.h"
#include "ir/flow.h"
#include "kernel/judge.h"

static const char *written_text(Arena *arena, const Function *function, AcslClauseKind kind) {
  const char *all = NULL;
  vec_each (clause, &function->annotations->contract) {
    if (clause->kind != kind) continue;
    const char *text = clause->subject;
    all =
        all ? arena_format(arena, clause->behavior ? "%s || %s" : "(%s) && (%s)", all, text) : text;
  }
  return all ? all : "emp";
}

static void note_assumptions(Arena *arena, const Task *task, Judgement *judgement) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions) {
    const Function *callee = program->functions.items[*index];
    if (callee->code.count == 0 && annotation_has_contract(callee))
      vec_push(arena, &judgement->assumed,
               arena_format(arena, "the contract of '%s' (%s:%d)", callee->name,
                            callee->annotations->contract.items->position.file,
                            callee->annotations->contract.items->position.line));
  }
}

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
  if (judgement.verdict != VERDICT_PROVED) return judgement;
  note_assumptions(arena, &task, &judgement);
  if (has_contract) {
    judgement.precondition = written_text(arena, function, CLAUSE_REQUIRES);
    judgement.postcondition = written_text(arena, function, CLAUSE_ENSURES);
  }
  return judgement;
}
