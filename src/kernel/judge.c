#include "kernel/judge.h"

#include "ir/graph.h"
#include "ir/interpret.h"
#include "kernel/honesty.h"

#include <assert.h>
#include <glib.h>

Judgement judge_unknown(Arena *arena, const Task *task, const Finding *reason) {
  Judgement judgement = {.function = task->function, .verdict = VERDICT_UNKNOWN};
  vec_each (loop, &task->function->loops)
    vec_push(arena, &judgement.loops, (LoopVerdict){.position = loop->position});
  if (reason) vec_push(arena, &judgement.findings, *reason);
  return judgement;
}

static bool is_for(const Checked *checked, const Task *task, int claim) {
  return checked && !checked_obstacle(checked) && (int)checked_claim(checked)->kind == claim &&
         checked_task(checked)->function == task->function;
}

static bool asks_for_something(const Heap *pre) {
  vec_each (chunk, &pre->chunks)
    if (!term_is_rigid(term_root(chunk->address))) return true;
  return pre->instances.count || pre->facts.count;
}

static bool find_dishonesty(Arena *arena, const Checked *safety, const Checked *dead_edges,
                            Finding *reason) {
  const Task *task = checked_task(safety);
  const Heap *pre = &checked_proof(safety)->contracts.items[0].pre;
  *reason = (Finding){(Property)g_bit_nth_lsf(task->properties, -1), task->function->position, NULL,
                      NULL, NULL};
  const char *flaw = honesty_of_precondition(arena, task, pre);
  if (flaw) {
    reason->message = arena_format(arena, "the only precondition found is not honest: %s", flaw);
    return true;
  }
  if (!asks_for_something(pre)) return false;
  bool excuses =
      is_for(dead_edges, task, CLAIM_DEAD_EDGES) &&
      !asks_for_something(&checked_proof(dead_edges)->contracts.items[0].pre) &&
      !honesty_of_precondition(arena, task, &checked_proof(dead_edges)->contracts.items[0].pre);
  const Instruction *branch = honesty_excluded_branch(safety, excuses ? dead_edges : NULL);
  if (!branch) return false;
  reason->position = branch->position;
  reason->message = "the only precondition found rules out one side of this branch";
  return true;
}

static Position location_position(const Checked *checked, int location) {
  const Frame *frame = state_user_frame(checked_state(checked, location));
  vec_each (loop, &frame->function->loops)
    if (loop->head == frame->pc) return loop->position;
  Position position = frame_instruction(frame)->position;
  return frame->pc && position.file ? position : frame->function->position;
}

static bool is_loop_head(const Checked *checked, int location, const Loop *loop) {
  const Frame *frame = state_frame(checked_state(checked, location));
  return frame->function == checked_task(checked)->function && frame->pc == loop->head;
}

static const int *find_components(Arena *arena, const System *system) {
  Graph graph = graph_new(arena, system->locations.count);
  vec_each (transition, &system->transitions)
    vec_push(arena, &graph.successors[transition->source], transition->target);
  return graph_cycles(arena, &graph).component;
}

// A location where a run may stay for ever, by preference the head of a loop; -1 if there is none.
static int find_unbounded(const Checked *checked, const bool *bounded) {
  int found = -1;
  for (int location = 0; location < checked_system(checked)->locations.count; location++) {
    if (bounded[location]) continue;
    const Frame *frame = state_frame(checked_state(checked, location));
    if (found < 0) found = location;
    vec_each (loop, &frame->function->loops)
      if (loop->head == frame->pc) return location;
  }
  return found;
}

// A loop ends if every cycle that shares a component with its head does.
static void judge_loops(Arena *arena, const Checked *safety, const bool *bounded,
                        Judgement *judgement) {
  const System *system = checked_system(safety);
  const int *component = find_components(arena, system);
  bool *may_stay = arena_array(arena, bool, system->locations.count);
  for (int location = 0; location < system->locations.count; location++)
    may_stay[component[location]] |= !bounded[location];
  for (int i = 0; i < judgement->loops.count; i++) {
    bool ends = true;
    for (int location = 0; location < system->locations.count; location++)
      ends &= !may_stay[component[location]] ||
              !is_loop_head(safety, location, &judgement->function->loops.items[i]);
    if (ends) judgement->loops.items[i].verdict = VERDICT_PROVED;
  }
}

Judgement judge_proof(Arena *arena, const Checked *safety, const Ranking *ranking,
                      const Checked *dead_edges) {
  const Task *task = checked_task(safety);
  if (!is_for(safety, task, CLAIM_SAFETY) || checked_claim(safety)->script)
    return judge_unknown(arena, task, checked_obstacle(safety));
  Finding reason;
  if (!task->is_whole_program && find_dishonesty(arena, safety, dead_edges, &reason))
    return judge_unknown(arena, task, &reason);

  const System *system = checked_system(safety);
  bool *bounded = arena_array(arena, bool, system->locations.count);
  if (!properties_have(task->properties, PROPERTY_TERMINATION))
    memset(bounded, true, (size_t)system->locations.count);
  else if (ranking) ranking_check(system, ranking, bounded);

  Judgement judgement = judge_unknown(arena, task, NULL);
  judge_loops(arena, safety, bounded, &judgement);
  int unbounded = find_unbounded(safety, bounded);
  if (unbounded >= 0) {
    bool is_entry = checked_state(safety, unbounded)->has_moved;
    vec_push(arena, &judgement.findings,
             (Finding){PROPERTY_TERMINATION, location_position(safety, unbounded),
                       is_entry ? "no measure was found that falls at each recursive call"
                                : "no measure was found that falls on each round of this loop",
                       NULL, NULL});
  } else {
    judgement.verdict = VERDICT_PROVED;
  }
  return judgement;
}

static Judgement refute(Arena *arena, const Task *task, Finding finding) {
  Judgement judgement = judge_unknown(arena, task, &finding);
  judgement.verdict = VERDICT_REFUTED;
  vec_each (loop, &judgement.loops)
    if (finding.property == PROPERTY_TERMINATION && loop->position.line == finding.position.line &&
        g_strcmp0(loop->position.file, finding.position.file) == 0)
      loop->verdict = VERDICT_REFUTED;
  return judgement;
}

static bool is_input_of(const Task *task, const Input *input) {
  return input->function == task->function && input->is_whole_program == task->is_whole_program;
}

Judgement judge_input(Arena *arena, const Task *task, const Input *input, Budget *budget) {
  if (!is_input_of(task, input)) return judge_unknown(arena, task, NULL);
  Run run = ir_interpret(arena, task->machine->program, input, task->properties, budget);
  if (run.end != RUN_VIOLATED) return judge_unknown(arena, task, NULL);
  assert(properties_have(task->properties, run.property));
  return refute(arena, task, (Finding){run.property, run.position, run.message, run.detail, NULL});
}

Judgement judge_divergence(Arena *arena, const Checked *divergence, Budget *budget) {
  const Task *task = checked_task(divergence);
  const Input *script = checked_claim(divergence)->script;
  if (!is_for(divergence, task, CLAIM_DIVERGENCE) || !task->is_whole_program ||
      !is_input_of(task, script) || !properties_have(task->properties, PROPERTY_TERMINATION))
    return judge_unknown(arena, task, NULL);
  RunEnd end = ir_interpret(arena, task->machine->program, script, 0, budget).end;
  if (end == RUN_ENDED || end == RUN_DISCARDED) return judge_unknown(arena, task, NULL);

  const System *system = checked_system(divergence);
  const int *component = find_components(arena, system);
  bool *is_transient = arena_array(arena, bool, system->locations.count);
  memset(is_transient, true, (size_t)system->locations.count);
  vec_each (transition, &system->transitions)
    if (component[transition->source] == component[transition->target])
      is_transient[transition->source] = false;
  int location = find_unbounded(divergence, is_transient);
  if (location < 0) return judge_unknown(arena, task, NULL);
  bool is_entry = checked_state(divergence, location)->has_moved;
  return refute(arena, task,
                (Finding){PROPERTY_TERMINATION, location_position(divergence, location),
                          is_entry ? "this recursion never ends" : "this loop never ends", NULL,
                          NULL});
}
