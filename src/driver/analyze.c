#include "driver/analyze.h"

#include "arith/effort.h"
#include "bugs/fuzz.h"
#include "driver/diverge.h"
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

static bool wants_termination(const Job *job) {
  return properties_have(job->task.properties, PROPERTY_TERMINATION);
}

// Whether a run can go straight from the location to the same place in the code.
static bool repeats_at_once(const Checked *safety, int location) {
  vec_each (transition, &checked_system(safety)->transitions)
    if (transition->source == location &&
        frames_equal(&checked_state(safety, location)->frames,
                     &checked_state(safety, transition->target)->frames))
      return true;
  return false;
}

// The reasons at the locations that a loop head, or the function's entry, has in the proof. Where
// an inner loop is about to end, the reason is the outer loop's, so those locations come last.
static const char *explain(const Job *job, const Checked *safety, const Ranking *ranking,
                           const Loop *loop) {
  Strings reasons = {0};
  const char *text = NULL;
  for (int pass = 0; pass < 2 && !text; pass++)
    for (int location = 0; location < checked_system(safety)->locations.count; location++) {
      const State *state = checked_state(safety, location);
      const Frame *frame = state_frame(state);
      if (frame->function != job->task.function ||
          (loop ? state->has_moved || frame->pc != loop->head : !state->has_moved) ||
          (pass == 0 && !repeats_at_once(safety, location)))
        continue;
      const char *reason =
          termination_explain(job->arena, checked_system(safety), ranking, location,
                              describe_variable, &(Spot){job->arena, safety, location});
      vec_each (known, &reasons)
        if (reason && strcmp(*known, reason) == 0) reason = NULL;
      if (!reason) continue;
      vec_push(job->arena, &reasons, reason);
      text = text ? arena_format(job->arena, "%s; or %s", text, reason) : reason;
    }
  return text;
}

static const char *explain_loop(const Job *job, const Checked *safety, const Ranking *ranking,
                                const Loop *loop) {
  const char *reason = explain(job, safety, ranking, loop);
  return reason ? reason : "every path through it was followed to its end";
}

static void take_proof(Job *job, const Checked *safety) {
  if (!safety) return;
  if (!job->task.is_whole_program && !job->sought_dead_edges &&
      honesty_excluded_branch(safety, NULL)) {
    job->sought_dead_edges = true;
    job->dead_edges = shape_search_dead_edges(job->shapes);
  }
  const Ranking *ranking =
      wants_termination(job)
          ? termination_search(
                job->arena, checked_system(safety),
                &(Budget){job->rankings_sought++ == 1 ? RANKING_STEPS : QUICK_RANKING_STEPS})
          : NULL;
  Judgement judgement = judge_proof(job->arena, safety, ranking, job->dead_edges);
  effort_take();
  if (judgement.verdict == VERDICT_UNKNOWN && job->has_safety) return;
  if (judgement.verdict == VERDICT_PROVED) describe_contract(job->arena, safety, &judgement);
  for (int i = 0; ranking && i < judgement.loops.count; i++)
    if (judgement.loops.items[i].verdict == VERDICT_PROVED)
      judgement.loops.items[i].reason =
          explain_loop(job, safety, ranking, &job->task.function->loops.items[i]);
  if (ranking && judgement.verdict == VERDICT_PROVED)
    judgement.recursion = explain(job, safety, ranking, NULL);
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
  if (is_decided(job) || !wants_termination(job) || !job->task.is_whole_program) return;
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
