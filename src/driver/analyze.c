#include "driver/analyze.h"

#include "arith/arith.h"
#include "arith/effort.h"
#include "bugs/fuzz.h"
#include "bugs/trap.h"
#include "driver/diverge.h"
#include "driver/reasons.h"
#include "ir/flow.h"
#include "kernel/honesty.h"
#include "kernel/judge.h"
#include "report/describe.h"
#include "shape/search.h"
#include "termination/condition.h"
#include "termination/search.h"

enum {
  QUICK_BUG_STEPS = 4000,
  DEEP_BUG_STEPS = 400000,
  FAR_BUG_STEPS = 20000,
  QUICK_FUZZ_STEPS = 300000,
  DEEP_FUZZ_STEPS = 20000000,
  EXHAUSTIVE_STEPS = 3000000,
  QUICK_RANKING_STEPS = 30000,
  RANKING_STEPS = 300000,
  CALL_DIVERGENCE_STEPS = 20000,
  MOST_TRANSITIONS_TO_LINGER = 40, // in one of a library's many functions
  LARGE_PROGRAM = 300,             // instructions
};

// The work on one function. `best` is the verdict so far: the first unknown, until one is not.
typedef struct {
  Arena *arena;
  Task task;
  ShapeSearch *shapes;
  const Checked *dead_edges;
  const Checked *latest; // the last proof from shape_search_next
  Task as_program;       // for claims that a call diverges
  ShapeSearch *divergences;
  bool sought_dead_edges, has_safety, excludes_branch;
  int rankings_sought;
  VEC(uint64_t) unranked; // hashes of systems
  Judgement best;
} Job;

static bool is_large(const Task *task) {
  return flow_reach_size(task->machine->program, task->function) >= LARGE_PROGRAM;
}

static bool is_decided(const Job *job) { return job->best.verdict != VERDICT_UNKNOWN; }

// Only the second search, after a hunt for bugs, is a long one. Several proofs of safety often give
// the same system, which after that search needs no other.
static const Ranking *seek_ranking(Job *job, const System *system) {
  if (system->transitions.count == 0)
    return termination_search(job->arena, system, &(Budget){QUICK_RANKING_STEPS});
  uint64_t hash = system_hash(system);
  vec_each (known, &job->unranked)
    if (*known == hash) return NULL;
  bool is_long =
      job->rankings_sought++ == 1 &&
      (job->task.is_whole_program || system->transitions.count <= MOST_TRANSITIONS_TO_LINGER);
  int64_t steps = is_long ? RANKING_STEPS : QUICK_RANKING_STEPS;
  const Ranking *ranking = termination_search(job->arena, system, &(Budget){steps});
  if (job->rankings_sought > 1 &&
      !ranking_check(system, ranking, arena_array(job->arena, bool, system->locations.count)))
    vec_push(job->arena, &job->unranked, hash);
  return ranking;
}

static const Ranking *rank(Job *job, const Checked *safety) {
  return progress_is_asked(&job->task) ? seek_ranking(job, checked_system(safety)) : NULL;
}

static bool reaches(const Task *task, const char *model) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions)
    if (strcmp(program->functions.items[*index]->name, model) == 0) return true;
  return false;
}

// The proof, with those of the further cases that an honest precondition needs.
static Proofs with_further_cases(Job *job, const Checked *safety) {
  Proofs cases = {0};
  vec_push(job->arena, &cases, safety);
  if (job->task.is_whole_program || !honesty_excluded_branch(&cases, NULL)) return cases;
  if (!job->sought_dead_edges) job->dead_edges = shape_search_dead_edges(job->shapes);
  job->sought_dead_edges = true;
  if (honesty_excluded_branch(&cases, job->dead_edges))
    shape_search_cases(job->shapes, &cases, job->dead_edges);
  job->excludes_branch |= honesty_excluded_branch(&cases, job->dead_edges) != NULL;
  return cases;
}

static void take_proof(Job *job, const Checked *safety) {
  if (!safety) return;
  Proofs cases = with_further_cases(job, safety);
  const Ranking **rankings = arena_array(job->arena, const Ranking *, cases.count);
  for (int i = 0; i < cases.count; i++) rankings[i] = rank(job, cases.items[i]);
  const Ranking *ranking = rankings[0];
  Judgement judgement = judge_cases(job->arena, &cases, rankings, job->dead_edges);
  effort_take();
  if (judgement.verdict == VERDICT_UNKNOWN && job->has_safety &&
      (job->best.proved || !judgement.proved))
    return;
  if (judgement.verdict == VERDICT_PROVED) describe_contract(job->arena, &cases, &judgement);
  if (ranking) reasons_describe(job->arena, safety, ranking, &judgement);
  if (judgement.verdict == VERDICT_PROVED && ranking &&
      checked_system(safety)->locations.count > 1 && reaches(&job->task, "__model_consume_input"))
    vec_push(job->arena, &judgement.notes,
             "input is taken to end, and not to grow with what the program writes");
  if (judgement.verdict == VERDICT_PROVED && reaches(&job->task, "__model_unknown_pack"))
    vec_push(job->arena, &judgement.notes,
             "its variable arguments are taken to match the format, which has no %n");
  job->best = judgement;
  job->has_safety = true;
}

static void take_refutation(Job *job, Judgement judgement, const Input *input) {
  if (judgement.verdict != VERDICT_REFUTED) return;
  job->best = judgement;
  job->best.counterexample = arena_copy(job->arena, input, sizeof *input);
  job->best.findings.items[0].input =
      describe_input(job->arena, job->task.machine->program, &job->best);
}

static void take_next_proof(Job *job, const Checked *safety) {
  if (safety) job->latest = safety;
  take_proof(job, safety);
}

static void take_divergence(Job *job, const Inputs *inputs, int64_t steps) {
  Judgement judgement = diverge_search(job->arena, job->divergences, inputs, steps);
  take_refutation(job, judgement, judgement.counterexample);
}

// A note on an input that breaks the condition and runs without end; NULL if none is found.
static const char *find_endless_input(Job *job, const Terms *condition, const Inputs *long_runs) {
  Inputs changed = diverge_break_condition(job->arena, job->latest, condition, long_runs);
  Judgement endless = diverge_search(job->arena, job->divergences, &changed, CALL_DIVERGENCE_STEPS);
  if (endless.verdict != VERDICT_REFUTED)
    endless = diverge_search(job->arena, job->divergences, long_runs, CALL_DIVERGENCE_STEPS);
  if (endless.verdict != VERDICT_REFUTED) return NULL;
  const char *input = describe_input(job->arena, job->task.machine->program, &endless);
  return arena_format(job->arena, "outside the precondition it can hang, as at line %d%s%s",
                      endless.findings.items[0].position.line, input ? " when " : "",
                      input ? input : "");
}

// Until the other searches have failed, a condition must be shown to be needed.
static void prove_under_condition(Job *job, const Inputs *long_runs, bool is_last_resort) {
  Conditions conditions = conditions_propose(job->arena, job->latest);
  effort_take();
  for (int i = 0; i < conditions.count && !is_decided(job); i++) {
    const char *note = find_endless_input(job, &conditions.items[i], long_runs);
    if (!note && !is_last_resort) return;
    Heap pre = heap_copy(job->arena, &checked_proof(job->latest)->contracts.items[0].pre);
    for (int j = pre.facts.count - 1; j >= 0; j--)
      if (arith_is_numeric(pre.facts.items[j]) &&
          arith_entails(&conditions.items[i], pre.facts.items[j]))
        vec_remove(&pre.facts, j);
    vec_each (fact, &conditions.items[i]) vec_push(job->arena, &pre.facts, *fact);
    take_proof(job, shape_search_again(job->shapes, &pre));
    if (is_decided(job) && note) vec_push(job->arena, &job->best.notes, note);
  }
}

// A call that may not end is proved under a condition, or refuted if none can be honest.
static void judge_long_calls(Job *job, bool is_last_resort) {
  if (!job->latest && (!is_last_resort || is_large(&job->task))) return;
  BugSearch runs = bugs_search_long_runs(job->arena, &job->task, QUICK_BUG_STEPS);
  if (job->latest) prove_under_condition(job, &runs.long_runs, is_last_resort);
  if (!is_decided(job)) take_divergence(job, &runs.own_long_runs, CALL_DIVERGENCE_STEPS);
}

static void hunt(Job *job, BugSearch *bugs, bool is_deep) {
  int64_t fuzz_steps = is_deep ? DEEP_FUZZ_STEPS : QUICK_FUZZ_STEPS;
  if (!bugs->is_refuted && job->task.is_whole_program)
    bugs_fuzz(job->arena, &job->task, fuzz_steps, bugs);
  else if (!bugs->is_refuted && is_deep && !bugs_has_inputs(&job->task))
    bugs_fuzz(job->arena, &job->task, QUICK_FUZZ_STEPS, bugs);
  if (bugs->is_refuted) take_refutation(job, bugs->judgement, &bugs->input);
  if (is_decided(job) || !progress_is_asked(&job->task) ||
      !flow_has_cycles(job->task.machine->program, job->task.function))
    return;
  if (job->task.is_whole_program) take_divergence(job, &bugs->long_runs, fuzz_steps / 10);
  else judge_long_calls(job, is_deep);
}

static void run_searches(Job *job) {
  BugSearch bugs = bugs_search(job->arena, &job->task, QUICK_BUG_STEPS);

  if (bugs.is_refuted) take_refutation(job, bugs.judgement, &bugs.input);
  if (!is_decided(job) && bugs.is_exhaustive && job->task.is_whole_program)
    take_proof(job, shape_search_exhaustive(job->shapes, 4 * QUICK_BUG_STEPS));
  if (!is_decided(job) && is_large(&job->task))
    take_proof(job, shape_search_without_memory(job->shapes));
  if (!is_decided(job)) take_next_proof(job, shape_search_next(job->shapes, true));
  if (!is_decided(job)) hunt(job, &bugs, false);
  for (const Checked *safety; !is_decided(job) && (safety = shape_search_next(job->shapes, false));)
    take_next_proof(job, safety);
  if (is_decided(job)) return;
  if (!is_large(&job->task)) take_proof(job, shape_search_without_memory(job->shapes));
  if (is_decided(job)) return;
  // Replays, too, stop at code that is not modelled, so long searches seldom get anywhere.
  if (shape_search_is_hopeless(job->shapes) && is_large(&job->task)) {
    if (job->task.is_whole_program) bugs = bugs_search(job->arena, &job->task, DEEP_BUG_STEPS / 10);
    if (bugs.is_refuted) take_refutation(job, bugs.judgement, &bugs.input);
    return;
  }
  // In a large function, walks are cut short on every side, and so no fault could be blamed on it.
  if (job->task.is_whole_program || !is_large(&job->task)) {
    if (flow_has_cycles(job->task.machine->program, job->task.function))
      bugs = bugs_search_far(job->arena, &job->task, FAR_BUG_STEPS);
    if (!bugs.is_refuted)
      bugs = bugs_search(job->arena, &job->task,
                         job->task.is_whole_program ? DEEP_BUG_STEPS : DEEP_BUG_STEPS / 10);
    if (!bugs.is_refuted && !job->task.is_whole_program && !job->best.proved)
      bugs = bugs_search_sternly(job->arena, &job->task, FAR_BUG_STEPS, job->excludes_branch);
  }
  hunt(job, &bugs, true);
  if (is_decided(job)) return;
  if (job->task.is_whole_program) {
    take_proof(job, shape_search_exhaustive(job->shapes, EXHAUSTIVE_STEPS));
  } else if (properties_have(job->task.properties, PROPERTY_TERMINATION)) {
    bugs = bugs_search_traps(job->arena, &job->task, QUICK_BUG_STEPS);
    if (bugs.is_refuted) take_refutation(job, bugs.judgement, &bugs.input);
  }
}

static Judgement conclude(const Job *job) {
  if (is_decided(job) || job->has_safety) return job->best;
  Finding none = {PROPERTY_MEMORY, job->task.function->position, "no precondition was found", NULL,
                  NULL};
  const Finding *obstacle = shape_search_obstacle(job->shapes);
  return judge_unknown(job->arena, &job->task, obstacle ? obstacle : &none);
}

// A run that meets the obstacle shows that more search would not prove the function as it stands.
static Judgement with_failing_run(Job *job, Judgement unknown) {
  if (is_decided(job) || job->task.is_whole_program || is_large(&job->task)) return unknown;
  if (unknown.findings.count == 0) return unknown;
  Finding obstacle = unknown.findings.items[0];
  Judgement run = {0};
  BugSearch bugs;
  if (obstacle.property == PROPERTY_TERMINATION) {
    bugs = bugs_search_long_runs(job->arena, &job->task, QUICK_BUG_STEPS);
    run = diverge_search(job->arena, job->divergences, &bugs.long_runs, CALL_DIVERGENCE_STEPS);
  } else {
    // A leak, or a precondition that is not honest, has no one place where a run would stop.
    int line = job->has_safety || obstacle.property == PROPERTY_LEAKS ? 0 : obstacle.position.line;
    bugs = bugs_search_example(job->arena, &job->task, QUICK_BUG_STEPS, obstacle.property, line);
    if (bugs.is_refuted) run = bugs.judgement;
    run.counterexample = &bugs.input;
  }
  if (run.verdict != VERDICT_REFUTED || run.findings.items[0].property != obstacle.property)
    return unknown;
  Finding fault = run.findings.items[0];
  fault.input = describe_input(job->arena, job->task.machine->program, &run);
  fault.message =
      arena_format(job->arena, "unless a precondition excludes this input, %s", fault.message);
  vec_push(job->arena, &unknown.findings, fault);
  return unknown;
}

static bool is_ranked(const Job *job, const Checked *safety, const Ranking *ranking) {
  const System *system = checked_system(safety);
  return !ranking ||
         ranking_check(system, ranking, arena_array(job->arena, bool, system->locations.count));
}

// Proves each case of a written contract.
static Judgement prove_contract(Job *job, const WrittenFunction *written, Guidance guidance) {
  Proofs cases = {0};
  const Ranking **rankings = arena_array(job->arena, const Ranking *, written->written_count);
  for (int i = 0; i < written->written_count; i++) {
    guidance.written = &written->cases.items[i];
    job->shapes = shape_search_new(job->arena, &job->task, &guidance);
    job->rankings_sought = job->unranked.count = 0;
    const Checked *last = NULL;
    for (const Checked *safety; (!last || !is_ranked(job, last, rankings[i])) &&
                                (safety = shape_search_next(job->shapes, false));) {
      const Ranking *ranking = rank(job, safety);
      if (progress_is_asked(&job->task) && !ranking) continue;
      last = safety;
      rankings[i] = ranking;
      if (guidance.infers_no_invariants && !is_ranked(job, last, ranking))
        rankings[i] = rank(job, safety);
    }
    if (!last) return conclude(job);
    vec_push(job->arena, &cases, last);
  }
  Judgement judgement = judge_cases(job->arena, &cases, rankings, NULL);
  if (rankings[0]) reasons_describe(job->arena, cases.items[0], rankings[0], &judgement);
  return judgement;
}

Judgement analyze_task(Arena *arena, const Task *task, const Guidance *guidance) {
  Job *job = arena_one(arena, Job);
  *job = (Job){arena, *task, .as_program = *task};
  // Work for an earlier function must not count against this one.
  effort_take();
  if (written_has_contract(task->machine, task->function))
    return prove_contract(job, written_function(task->machine, task->function), *guidance);
  job->shapes = shape_search_new(arena, &job->task, guidance);
  job->as_program.is_whole_program = true;
  job->divergences =
      task->is_whole_program ? job->shapes : shape_search_new(arena, &job->as_program, guidance);
  if (!guidance->infers_no_invariants) {
    run_searches(job);
    return with_failing_run(job, conclude(job));
  }
  const Checked *safety = shape_search_next(job->shapes, true);
  take_proof(job, safety);
  if (!is_decided(job)) take_proof(job, safety);
  return conclude(job);
}
