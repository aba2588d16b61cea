// Looks for an input that breaks a function's heap contract and, whatever it finds, for a proof.
// Prints both outcomes, and how many inputs satisfied the precondition. Exits 2 on bad input.
#include "bugs/heap_search.h"
#include "front/c/front.h"
#include "kernel/separation.h"

#include <stdio.h>

enum { INPUTS = 400, LARGEST_INPUT = 5 };

static bool judge(SeparationTask task) {
  Rejection *rejection =
      arena_copy(task.arena, &(Rejection){.arena = task.arena}, sizeof *rejection);
  if (setjmp(rejection->exit)) return false;
  SepTheory *theory =
      sep_theory_new(fo_logic_new(task.arena), task.program, task.solvers, rejection);
  HeapSearch search = heap_search(theory, sep_contract_of(theory, task.function), task.function,
                                  PROPERTIES_ALL, INPUTS, LARGEST_INPUT);
  SepReport report;
  Judgement proof = separation_judge(&task, &report);
  printf("%s %s %d\n", search.judgement.verdict == VERDICT_REFUTED ? "refuted" : "unrefuted",
         proof.verdict == VERDICT_PROVED ? "proved" : "unproved", search.admitted);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: judge_both_ways FILE FUNCTION COMPILER_FLAG\n", stderr);
    return 2;
  }
  Arena *arena = arena_new();
  FrontOptions front = {0};
  Diagnostics errors = {0};
  vec_push(arena, &front.files, argv[1]);
  vec_push(arena, &front.compiler_flags, argv[3]);
  const Program *program = front_c_load(arena, &front, &errors);
  ProveSolvers *solvers = prove_solvers_open(arena, (Strings){0}, NULL, &errors);
  bool is_judged = false;
  for (int i = 0; program && program->theory && i < program->functions.count; i++) {
    const Function *function = program->functions.items[i];
    if (strcmp(function->name, argv[2]) != 0 || prove_begin(solvers, argv[1], argv[2])) continue;
    is_judged = judge(
        (SeparationTask){arena, program, function, solvers, {PROPERTIES_ALL, .infers = true}});
    prove_end(solvers);
  }
  prove_solvers_close(solvers, &errors);
  arena_free(arena);
  return is_judged ? 0 : 2;
}
