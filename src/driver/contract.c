#include "driver/contract.h"

#include "bugs/contract_search.h"
#include "driver/contract_text.h"
#include "ir/flow.h"
#include "kernel/contract.h"

enum { FEW_INPUTS = 280, MANY_INPUTS = 4000 };

typedef struct {
  Arena *arena;
  const CheckOptions *options;
  const Program *program;
  ProveSolvers *solvers;
  CTheory *theory;
  CTask task;
} Job;

ProveSolvers *contract_open(Arena *arena, const CheckOptions *options, const Program *program,
                            Diagnostics *errors) {
  if (!program->theory) return NULL;
  if (options->question.parse_only) {
    if (program->theory->error.message) vec_push(arena, errors, program->theory->error);
    vec_each (function, &program->functions)
      if ((*function)->annotations && (*function)->annotations->error.message)
        vec_push(arena, errors, (*function)->annotations->error);
    return NULL;
  }
  Strings drivers = options->drivers;
  if (!drivers.count) vec_push(arena, &drivers, "instances");
  return prove_solvers_open(arena, drivers, options->session_file, errors);
}

void contract_close(ProveSolvers *solvers, Diagnostics *errors) {
  if (solvers) prove_solvers_close(solvers, errors);
}

static Judgement unknown(Arena *arena, const Function *function, Diagnostic reason) {
  Judgement judgement = {.function = function};
  vec_push(arena, &judgement.findings,
           (Finding){PROPERTY_CONTRACTS, reason.position, .message = reason.message});
  vec_each (loop, &function->loops)
    vec_push(arena, &judgement.loops, (LoopVerdict){.position = loop->position});
  return judgement;
}

// Drops the guessed invariants that are not proved, until the rest support each other.
static CUnit *generate(const Job *job) {
  for (;;) {
    CUnit *unit = cunit_generate(job->theory, job->task);
    unsigned earlier = g_hash_table_size(job->task.refuted);
    vec_each (obligation, &unit->obligations)
      if (!unit->error.message && obligation->guess &&
          !g_hash_table_contains(job->task.refuted, obligation->guess) &&
          !prove_briefly(job->theory->logic, job->solvers, unit->axioms, &obligation->goal))
        g_hash_table_add(job->task.refuted, (void *)obligation->guess);
    if (g_hash_table_size(job->task.refuted) == earlier) return unit;
  }
}

// With no contract, an input that breaks a function may be one that its callers never give.
static bool may_be_refuted(const Job *job) {
  const Function *function = job->task.function;
  if (annotation_has_contract(function) || job->task.is_whole_program) return true;
  vec_each (index, &flow_reach(job->program, function)->globals)
    if (!job->program->globals.items[*index].is_constant) return false;
  return !function->parameter_count;
}

static void list_assumptions(const Job *job, const CUnit *unit, Judgement *judgement) {
  vec_each (text, &unit->assumed) contract_assume(job->arena, judgement, *text);
  contract_list_assumptions(job->arena, job->program, unit->contracts.items, unit->contracts.count,
                            judgement);
}

static void describe_proof(const Job *job, const CUnit *unit, Judgement *judgement) {
  list_assumptions(job, unit, judgement);
  judgement->may_leave_unset = unit->may_leave_unset;
  if (annotation_has_contract(job->task.function)) contract_show(job->arena, judgement);
  FoLogic *logic = job->theory->logic;
  bool has_statements = false;
  vec_each (item, &job->theory->items) has_statements |= item->formula != NULL;
  if (has_statements && prove_is_contradictory(logic, job->solvers, unit->axioms, NULL))
    vec_push(job->arena, &judgement->notes, "the axioms are contradictory");
  else if (unit->start && prove_is_contradictory(logic, job->solvers, unit->axioms, unit->start))
    vec_push(job->arena, &judgement->notes, "its precondition contradicts itself or the axioms");
}

static void add_advice(const Job *job, Judgement *judgement) {
  Arena *arena = job->arena;
  vec_each (item, &job->theory->items) {
    if (!item->pending) continue;
    const char *message =
        arena_format(arena, "the definition of '%s' was not used, since its recursion may not end",
                     item->source->name);
    vec_push(arena, &judgement->findings,
             (Finding){PROPERTY_CONTRACTS, item->source->position, .message = message});
  }
  if (job->task.function->code.count && !may_be_refuted(job))
    vec_push(
        arena, &judgement->findings,
        (Finding){PROPERTY_CONTRACTS, job->task.function->position,
                  .message =
                      "it has no contract, so nothing is known of its inputs; add 'requires'"});
}

// Replaces the judgement if an input is found.
static bool refute(const Job *job, Judgement *judgement, int first, int last) {
  if (judgement->verdict != VERDICT_UNKNOWN || !may_be_refuted(job)) return false;
  ContractSearch search = {
      job->theory, job->task.function, job->task.properties, job->task.is_whole_program, {0}};
  vec_each (finding, &judgement->findings)
    if (finding->detail) vec_push(job->arena, &search.hints, finding->detail);
  Judgement found = contract_search(job->arena, &search, first, last);
  if (found.verdict != VERDICT_REFUTED) return false;
  found.findings.items->input = contract_describe_input(job->arena, job->program, &found);
  *judgement = found;
  return true;
}

// Proves a function with no contract for the calls that those with contracts make. False unless
// there are such callers, and all are proved.
static bool judge_in_callers(const Job *job, Judgement *judgement) {
  Arena *arena = job->arena;
  const Function *helper = job->task.function;
  Judgement found = {.function = helper};
  const char *callers = NULL;
  vec_each (caller, &job->program->functions) {
    bool is_main = strcmp((*caller)->name, "main") == 0, may_call = false;
    if (!annotation_has_contract(*caller) && !is_main) continue;
    vec_each (index, &flow_reach(job->program, *caller)->functions)
      may_call |= *index == helper->index;
    if (!may_call) continue;
    if ((*caller)->annotations && (*caller)->annotations->error.message) return false;
    g_autoptr(GHashTable) refuted = g_hash_table_new(g_str_hash, g_str_equal);
    Job other = *job;
    other.task = (CTask){*caller, job->task.properties, is_main, job->task.infers, false, refuted};
    CUnit *unit = generate(&other);
    ContractProgress *progress = contract_progress_new(unit, *caller);
    if (contract_prove_unit(job->solvers, progress, false).verdict != VERDICT_PROVED) return false;
    Judgement own = contract_judge_helper(progress, helper);
    if (own.verdict != VERDICT_PROVED) continue;
    own.assumed = found.assumed, own.premises = found.premises;
    found = own;
    list_assumptions(job, unit, &found);
    callers = callers ? arena_format(arena, "%s, %s", callers, (*caller)->name) : (*caller)->name;
  }
  if (!callers) return false;
  *judgement = found;
  judgement->precondition = arena_format(arena, "what holds at its calls from %s", callers);
  judgement->postcondition = "\\true";
  return true;
}

// Cheap attempts come first. Last, bounds are guessed for loops that seemed to lack nothing.
static Judgement judge_code(Job *job, CUnit **unit) {
  const Function *function = job->task.function;
  ContractProgress *progress = contract_progress_new(*unit, function);
  // A session records only the full search.
  Judgement judgement = contract_prove_unit(job->solvers, progress, !job->options->session_file);
  if (judgement.verdict == VERDICT_PROVED || refute(job, &judgement, 0, FEW_INPUTS))
    return judgement;
  bool is_helper = job->task.infers && !may_be_refuted(job) && !(*unit)->error.message;
  if (is_helper && judge_in_callers(job, &judgement)) return judgement;
  if (!job->options->session_file) judgement = contract_prove_unit(job->solvers, progress, false);
  if (judgement.verdict == VERDICT_PROVED || refute(job, &judgement, FEW_INPUTS, MANY_INPUTS) ||
      !job->task.infers || !(*unit)->has_complete_loops || (*unit)->error.message)
    return judgement;
  job->task.guesses_always = true;
  CUnit *stronger = generate(job);
  Judgement second =
      contract_prove_unit(job->solvers, contract_progress_new(stronger, function), true);
  if (second.verdict != VERDICT_PROVED) return judgement;
  *unit = stronger;
  return second;
}

static Judgement judge(Job *job) {
  const Function *function = job->task.function;
  contract_admit_definitions(job->solvers, job->theory);
  CUnit *unit = generate(job);
  Judgement judgement =
      function->code.count
          ? judge_code(job, &unit)
          : contract_prove_unit(job->solvers, contract_progress_new(unit, function), false);
  if (judgement.verdict == VERDICT_PROVED) describe_proof(job, unit, &judgement);
  else if (judgement.verdict == VERDICT_UNKNOWN && !unit->error.message)
    add_advice(job, &judgement);
  return judgement;
}

Judgement contract_judge(Arena *arena, const CheckOptions *options, const Program *program,
                         const Function *function, bool is_whole_program) {
  Diagnostic error = function->annotations && function->annotations->error.message
                         ? function->annotations->error
                         : program->theory->error;

  Diagnostics errors = {0};
  ProveSolvers *solvers = options->solvers;
  if (!solvers && !error.message) solvers = contract_open(arena, options, program, &errors);
  if (errors.count) error = *errors.items;
  if (!error.message)
    error = (Diagnostic){function->position,
                         prove_begin(solvers, function->position.file, function->name)};
  if (error.message) return unknown(arena, function, error);
  g_autoptr(GHashTable) refuted = g_hash_table_new(g_str_hash, g_str_equal);
  Job job = {arena,
             options,
             program,
             solvers,
             theory_new(fo_logic_new(arena), program),
             {function, options->question.properties, is_whole_program, !options->infers_nothing,
              false, refuted}};
  Judgement judgement = judge(&job);
  prove_end(solvers);
  return judgement;
}
