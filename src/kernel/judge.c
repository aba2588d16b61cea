#include "kernel/judge.h"

#include "ir/flow.h"

#include "ir/interpret.h"
#include "kernel/hang.h"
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

static bool find_dishonesty(Arena *arena, const Proofs *cases, const Checked *dead_edges,
                            Finding *reason) {
  const Checked *safety = cases->items[0];
  const Task *task = checked_task(safety);
  const Heap *pre = &checked_proof(safety)->contracts.items[0].pre;
  *reason = (Finding){(Property)g_bit_nth_lsf(task->properties, -1), task->function->position, NULL,
                      NULL, NULL};
  const char *flaw = honesty_of_precondition(arena, task, pre);
  for (int i = 1; i < cases->count && !flaw; i++)
    flaw = honesty_of_further_case(arena, safety, cases->items[i]);
  if (!flaw && !honesty_admits_first_call(arena, cases))
    flaw = "the first call cannot meet it, with the initial values of the static variables";
  if (flaw) {
    reason->message = arena_format(arena, "the only precondition found is not honest: %s", flaw);
    return true;
  }
  if (!precondition_asks_for_something(pre)) return false;
  bool excuses =
      is_for(dead_edges, task, CLAIM_DEAD_EDGES) &&
      !precondition_asks_for_something(&checked_proof(dead_edges)->contracts.items[0].pre) &&
      !honesty_of_precondition(arena, task, &checked_proof(dead_edges)->contracts.items[0].pre);
  const Instruction *branch = honesty_excluded_branch(cases, excuses ? dead_edges : NULL);
  if (!branch) return false;
  reason->position = branch->position;
  reason->message = "the only precondition found rules out one side of this branch";
  return true;
}

static Position location_position(const Checked *checked, int location) {
  const Frame *frame = state_user_frame(checked_state(checked, location));
  const Loop *loop = flow_loop_at(frame->function, frame->pc);
  if (loop) return loop->position;
  Position position = frame_instruction(frame)->position;
  return frame->pc && position.file ? position : frame->function->position;
}

static bool is_loop_head(const Checked *checked, int location, const Loop *loop) {
  const Frame *frame = state_frame(checked_state(checked, location));
  return frame->function == checked_task(checked)->function && frame->pc == loop->head;
}

// A location where a run may stay for ever, by preference the head of a loop; -1 if there is none.
static int find_unbounded(const Checked *checked, const bool *bounded) {
  int found = -1;
  for (int location = 0; location < checked_system(checked)->locations.count; location++) {
    if (bounded[location]) continue;
    const Frame *frame = state_frame(checked_state(checked, location));
    if (found < 0) found = location;
    if (flow_loop_at(frame->function, frame->pc)) return location;
  }
  return found;
}

static bool is_in_loop(const Checked *checked, int location, const Loop *loop) {
  const State *state = checked_state(checked, location);
  const Frame *first = state->frames.items;
  return first->function == checked_task(checked)->function && !state->has_moved &&
         flow_is_in_loop(checked_task(checked)->machine->program, first->function, loop, first->pc);
}

// A recursive call within the loop may be excused too.
static bool has_excused_step(const Checked *checked, const Loop *loop) {
  const Program *program = checked_task(checked)->machine->program;
  bool calls_by_contract = false, is_recursion_excused = false;
  vec_each (step, &checked_system(checked)->transitions) {
    const State *source = checked_state(checked, step->source);
    is_recursion_excused |=
        step->is_excused && flow_is_recursive(program, source->frames.items[0].function);
    if (!is_in_loop(checked, step->source, loop)) continue;
    if (step->is_excused && is_in_loop(checked, step->target, loop)) return true;
    calls_by_contract |= checked_state(checked, step->target)->has_moved;
  }
  return calls_by_contract && is_recursion_excused;
}

static bool has_excuses(const Checked *checked) {
  vec_each (step, &checked_system(checked)->transitions)
    if (step->is_excused) return true;
  return false;
}

// A loop ends if every cycle that shares a component with its head does, and every cycle within it.
static void judge_loops(Arena *arena, const Checked *safety, const bool *bounded,
                        Judgement *judgement) {
  const System *system = checked_system(safety);
  const int *component = checked_components(arena, safety);
  bool *may_stay = arena_array(arena, bool, system->locations.count);
  for (int location = 0; location < system->locations.count; location++)
    may_stay[component[location]] |= !bounded[location];
  bool may_go_on = progress_is_asked(checked_task(safety)) && has_excuses(safety);
  for (int i = 0; i < judgement->loops.count; i++) {
    const Loop *loop = &judgement->function->loops.items[i];
    judgement->loops.items[i].may_go_on |= may_go_on && has_excused_step(safety, loop);
    bool ends = true;
    for (int location = 0; location < system->locations.count; location++)
      ends &= !(may_stay[component[location]] && is_loop_head(safety, location, loop)) &&
              (bounded[location] || !is_in_loop(safety, location, loop));
    if (!ends) judgement->loops.items[i].verdict = VERDICT_UNKNOWN;
  }
}

static Finding lack_of_measure(const Checked *safety, int location) {
  const State *state = checked_state(safety, location);
  const Frame *frame = state_frame(state);
  Debts debts = progress_debts(checked_task(safety), state, state);
  bool is_marked = !state->has_moved && frame_instruction(frame)->is_forever;
  if (is_marked && debts != DEBT_TERMINATION) debts &= ~(Debts)DEBT_TERMINATION;
  return (Finding){progress_property(debts), location_position(safety, location),
                   state->has_moved ? "no measure was found that falls at each recursive call"
                                    : "no measure was found that falls on each round of this loop",
                   debts & DEBT_TERMINATION ? NULL : "something may be held meanwhile", NULL};
}

static void judge_progress(Arena *arena, const Checked *safety, const Ranking *ranking,
                           Judgement *judgement) {
  const System *system = checked_system(safety);
  bool *bounded = arena_array(arena, bool, system->locations.count);
  if (!progress_is_asked(checked_task(safety)))
    memset(bounded, true, (size_t)system->locations.count);
  else if (ranking) ranking_check(system, ranking, bounded);
  judge_loops(arena, safety, bounded, judgement);
  int unbounded = find_unbounded(safety, bounded);
  if (unbounded >= 0 && judgement->findings.count == 0)
    vec_push(arena, &judgement->findings, lack_of_measure(safety, unbounded));
}

static bool covers_written_cases(const Proofs *cases) {
  const Task *task = checked_task(cases->items[0]);
  const WrittenFunction *written = written_function(task->machine, task->function);
  for (int i = 0; i < cases->count; i++)
    if (checked_proof(cases->items[i])->contracts.items[0].written != &written->cases.items[i])
      return false;
  return cases->count == written->written_count;
}

Judgement judge_cases(Arena *arena, const Proofs *cases, const Ranking *const *rankings,
                      const Checked *dead_edges) {
  const Task *task = checked_task(cases->items[0]);
  vec_each (safety, cases)
    if (!is_for(*safety, task, CLAIM_SAFETY) || checked_claim(*safety)->script ||
        checked_task(*safety)->properties != task->properties ||
        checked_task(*safety)->is_whole_program != task->is_whole_program)
      return judge_unknown(arena, task, checked_obstacle(*safety));
  Finding reason;
  if (checked_proof(cases->items[0])->contracts.items[0].written) {
    if (!covers_written_cases(cases)) return judge_unknown(arena, task, NULL);
  } else if (!task->is_whole_program && find_dishonesty(arena, cases, dead_edges, &reason))
    return judge_unknown(arena, task, &reason);

  Judgement judgement = judge_unknown(arena, task, NULL);
  vec_each (loop, &judgement.loops) loop->verdict = VERDICT_PROVED;
  for (int i = 0; i < cases->count; i++)
    judge_progress(arena, cases->items[i], rankings[i], &judgement);
  if (judgement.findings.count) {
    judgement.proved = task->properties & ~(1U << PROPERTY_TERMINATION | 1U << PROPERTY_CONTRACTS);
    return judgement;
  }
  judgement.verdict = VERDICT_PROVED;
  judgement.safety = cases->items[0];
  judgement.ranking = rankings[0];
  judgement.further_cases = (Proofs){cases->items + 1, cases->count - 1, cases->count - 1};
  return judgement;
}

Judgement judge_proof(Arena *arena, const Checked *safety, const Ranking *ranking,
                      const Checked *dead_edges) {
  return judge_cases(arena, &(Proofs){&safety, 1, 1}, &ranking, dead_edges);
}

static Judgement refute(Arena *arena, const Task *task, Finding finding) {
  Judgement judgement = judge_unknown(arena, task, &finding);
  judgement.verdict = VERDICT_REFUTED;
  return judgement;
}

// The loops of one macro share a position, which then tells of none of them.
static void refute_loop(Judgement *judgement) {
  const Finding *finding = &judgement->findings.items[0];
  if (finding->property != PROPERTY_TERMINATION) return;
  LoopVerdict *found = NULL;
  vec_each (loop, &judgement->loops) {
    if (loop->position.line != finding->position.line ||
        loop->position.column != finding->position.column ||
        g_strcmp0(loop->position.file, finding->position.file) != 0)
      continue;
    if (found) return;
    found = loop;
  }
  if (found) found->verdict = VERDICT_REFUTED;
}

static bool is_input_of(const Task *task, const Input *input) {
  return input->function == task->function && input->is_whole_program == task->is_whole_program;
}

Judgement judge_input(Arena *arena, const Task *task, const Input *input, Budget *budget) {
  if (!is_input_of(task, input)) return judge_unknown(arena, task, NULL);
  Run run = ir_interpret(arena, task->machine->program, input, task->properties, budget);
  if (run.end != RUN_VIOLATED) return judge_unknown(arena, task, NULL);
  assert(properties_have(task->properties, run.property));
  Judgement judgement =
      refute(arena, task, (Finding){run.property, run.position, run.message, run.detail, NULL});
  refute_loop(&judgement);
  return judgement;
}

static const char *hang_message(const Checked *divergence, Hang hang) {
  if (hang.certainty == HANG_POSSIBLE)
    return "the run never ends: it stays here, or in another loop or recursion";
  if (!checked_state(divergence, hang.location)->has_moved) return "this loop never ends";
  return hang.certainty == HANG_ALONE ? "this recursion never ends"
                                      : "this recursive function never returns";
}

Judgement judge_divergence(Arena *arena, const Checked *divergence, const Ranking *ranking,
                           Budget *budget) {
  const Task *task = checked_task(divergence);
  const Program *program = task->machine->program;
  const Input *script = checked_claim(divergence)->script;
  // The proof takes the function for a whole program, after which the handlers would run.
  if (!is_for(divergence, task, CLAIM_DIVERGENCE) || !task->is_whole_program ||
      script->function != task->function || (!script->is_whole_program && program->at_exit))
    return judge_unknown(arena, task, NULL);
  RunEnd end = ir_interpret(arena, program, script, 0, budget).end;
  if (end == RUN_ENDED || end == RUN_DISCARDED) return judge_unknown(arena, task, NULL);

  const int *component = checked_components(arena, divergence);
  const System *system = checked_system(divergence);
  Debts debts = DEBTS_CERTAIN;
  for (int i = 0; i < system->transitions.count; i++) {
    const Transition *transition = &system->transitions.items[i];
    if (component[transition->source] == component[transition->target])
      debts &= checked_debts(divergence, i);
  }
  if (!debts) return judge_unknown(arena, task, NULL);
  Hang hang = hang_locate(arena, divergence, ranking);
  if (hang.location < 0) return judge_unknown(arena, task, NULL);
  Judgement judgement = refute(
      arena, task,
      (Finding){progress_property(debts), location_position(divergence, hang.location),
                hang_message(divergence, hang),
                debts & DEBT_TERMINATION ? NULL : "what was acquired is never released", NULL});
  if (hang.certainty != HANG_POSSIBLE) refute_loop(&judgement);
  return judgement;
}
