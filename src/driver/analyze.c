#include "driver/analyze.h"

#include "arith/effort.h"
#include "bugs/fuzz.h"
#include "driver/diverge.h"
#include "driver/reasons.h"
#include "ir/flow.h"
#include "kernel/honesty.h"
#include "kernel/judge.h"
#include "report/describe.h"
#include "shape/search.h"
#include "termination/search.h"

enum {
  QUICK_BUG_STEPS = 4000,
  DEEP_BUG_STEPS = 400000,
  QUICK_FUZZ_STEPS = 300000,
  DEEP_FUZZ_STEPS = 20000000,
  EXHAUSTIVE_STEPS = 3000000,
  QUICK_RANKING_STEPS = 30000,
  RANKING_STEPS = 300000,
  LARGE_PROGRAM = 300, // instructions
};

// The work on one function. `best` is the verdict so far: the first unknown, until one is not.
typedef struct {
  Arena *arena;
  Task task;
  ShapeSearch *shapes;
  const Checked *dead_edges;
  bool sought_dead_edges, has_safety;
  int rankings_sought; // only the second search, after a hunt for bugs, is a long one
  Judgement best;
} Job;

static bool is_decided(const Job *job) { return job->best.verdict != VERDICT_UNKNOWN; }

static void take_proof(Job *job, const Checked *safety) {
  if (!safety) return;
  if (!job->task.is_whole_program && !job->sought_dead_edges &&
      honesty_excluded_branch(safety, NULL)) {
    job->sought_dead_edges = true;
    job->dead_edges = shape_search_dead_edges(job->shapes);
  }
  const Ranking *ranking =
      progress_is_asked(&job->task)
          ? termination_search(
                job->arena, checked_system(safety),
                &(Budget){job->rankings_sought++ == 1 ? RANKING_STEPS : QUICK_RANKING_STEPS})
          : NULL;
  Judgement judgement = judge_proof(job->arena, safety, ranking, job->dead_edges);
  effort_take();
  if (judgement.verdict == VERDICT_UNKNOWN && job->has_safety) return;
  if (judgement.verdict == VERDICT_PROVED) describe_contract(job->arena, safety, &judgement);
  if (ranking) reasons_describe(job->arena, safety, ranking, &judgement);
  job->best = judgement;
  job->has_safety = true;
}

static void take_refutation(Job *job, Judgement judgement, const Input *input) {
  if (judgement.verdict != VERDICT_REFUTED) return;
  job->best = judgement;
  job->best.counterexample = arena_copy(job->arena, input, sizeof *input);
  job->best.findings.items[0].input = describe_input(job->arena, job->task.machine->program, input);
}

static void hunt(Job *job, BugSearch *bugs, int64_t fuzz_steps) {
  if (!bugs->is_refuted && job->task.is_whole_program)
    bugs_fuzz(job->arena, &job->task, fuzz_steps, bugs);
  if (bugs->is_refuted) take_refutation(job, bugs->judgement, &bugs->input);
  if (is_decided(job) || !progress_is_asked(&job->task) || !job->task.is_whole_program) return;
  const Checked *divergence = diverge_search(job->arena, job->shapes, bugs->long_runs.items,
                                             bugs->long_runs.count, &(Budget){fuzz_steps / 10});
  if (divergence)
    take_refutation(job, judge_divergence(job->arena, divergence, &(Budget){QUICK_FUZZ_STEPS / 10}),
                    checked_claim(divergence)->script);
}

static bool is_large(const Task *task) {
  const Program *program = task->machine->program;
  int instructions = 0;
  vec_each (index, &flow_reach(program, task->function)->functions)
    instructions += program->functions.items[*index]->code.count;
  return instructions >= LARGE_PROGRAM;
}

static void run_searches(Job *job) {
  BugSearch bugs = bugs_search(job->arena, &job->task, QUICK_BUG_STEPS);
  if (bugs.is_refuted) take_refutation(job, bugs.judgement, &bugs.input);
  if (!is_decided(job) && bugs.is_exhaustive && job->task.is_whole_program)
    take_proof(job, shape_search_exhaustive(job->shapes, 4 * QUICK_BUG_STEPS));
  if (!is_decided(job) && is_large(&job->task))
    take_proof(job, shape_search_without_memory(job->shapes));
  if (!is_decided(job)) take_proof(job, shape_search_next(job->shapes, true));
  if (!is_decided(job)) hunt(job, &bugs, QUICK_FUZZ_STEPS);
  for (const Checked *safety; !is_decided(job) && (safety = shape_search_next(job->shapes, false));)
    take_proof(job, safety);
  if (is_decided(job)) return;
  if (!is_large(&job->task)) take_proof(job, shape_search_without_memory(job->shapes));
  if (is_decided(job)) return;
  bugs = bugs_search(job->arena, &job->task,
                     job->task.is_whole_program ? DEEP_BUG_STEPS : DEEP_BUG_STEPS / 10);
  hunt(job, &bugs, DEEP_FUZZ_STEPS);
  if (!is_decided(job) && job->task.is_whole_program)
    take_proof(job, shape_search_exhaustive(job->shapes, EXHAUSTIVE_STEPS));
}

Judgement analyze_function(Arena *arena, const Program *program, const Function *function,
                           Properties properties, bool is_whole_program) {
  Job *job = arena_one(arena, Job);
  *job = (Job){
      arena, {machine_new(arena, program), function, properties, is_whole_program}, .shapes = NULL};
  Properties about_annotations = 1U << PROPERTY_CONTRACTS | 1U << PROPERTY_ASSERTIONS;
  if (program->unread_annotation.file && (!is_whole_program || properties & about_annotations))
    return judge_unknown(arena, &job->task,
                         &(Finding){PROPERTY_CONTRACTS, program->unread_annotation,
                                    "ACSL annotations are not supported", NULL, NULL});
  job->shapes = shape_search_new(arena, &job->task);
  // Work for an earlier function must not count against this one.
  effort_take();
  run_searches(job);
  if (is_decided(job) || job->has_safety) return job->best;
  Finding none = {PROPERTY_MEMORY, function->position, "no precondition was found", NULL, NULL};
  const Finding *obstacle = shape_search_obstacle(job->shapes);
  return judge_unknown(arena, &job->task, obstacle ? obstacle : &none);
}
