#include "kernel/proof.h"

#include "exec/command_line.h"
#include "exec/start.h"
#include "heap/reach.h"

Paths proof_paths(const Task *task, const Claim *claim, Cuts cuts, Budget *budget) {
  Executor executor = {.machine = task->machine, .budget = budget, .script = claim->script};
  executor.is_permissive = claim->kind == CLAIM_DEAD_EDGES;
  if (claim->kind == CLAIM_SAFETY) executor.watched = task->properties;
  executor.heeds_annotations = claim->kind == CLAIM_SAFETY && task->machine->heeds_annotations;
  // Every fault ends an execution, except a branch on an uninitialised value.
  if (claim->kind == CLAIM_DIVERGENCE)
    executor.watched = PROPERTIES_ALL & ~(1U << PROPERTY_INITIALIZATION);
  return (Paths){executor, .cuts = cuts};
}

bool proof_may_ignore_memory(const Task *task, const Claim *claim) {
  Properties about_memory =
      1U << PROPERTY_MEMORY | 1U << PROPERTY_LEAKS | 1U << PROPERTY_INITIALIZATION;
  return claim->kind == CLAIM_SAFETY && !(task->properties & about_memory);
}

static void skip_script(Arena *arena, const Input *script, State *state) {
  for (int i = 0; script && i < script->choices.count; i++)
    vec_push(arena, &state->chosen, script->choices.items[i].values.count - 1);
}

State *proof_start(Arena *arena, const Task *task, const Claim *claim, const Contract *contract,
                   int index) {
  if (index > 0 || !task->is_whole_program) {
    State *state = start_function(arena, task->machine, contract->function, &contract->pre);
    skip_script(arena, claim->script, state);
    return state;
  }
  if (!claim->script) {
    State *state = start_program(arena, task->machine, task->function);
    command_line_add(arena, task->machine, state);
    return state;
  }
  State *state = start_script(arena, task->machine, claim->script);
  state->warm_up = claim->warm_up;
  return state;
}

State *proof_start_at(Arena *arena, const Task *task, const Claim *claim,
                      const Invariant *invariant) {
  State *state = state_copy(arena, &(State){.heap = invariant->heap, .frames = invariant->frames});
  state->is_whole_program = task->is_whole_program && invariant->contract == 0;
  skip_script(arena, claim->script, state);
  state_assume_types(arena, state);
  return state;
}

Leftover proof_leftover(const Task *task, const Claim *claim) {
  bool minds_leaks =
      claim->kind == CLAIM_SAFETY && properties_have(task->properties, PROPERTY_LEAKS);
  return minds_leaks ? LEFTOVER_NO_HEAP : LEFTOVER_ANY;
}

static bool mark(State *state, Progress status, Property property, const char *reason) {
  state->status = status;
  state->obstacle = (Obstacle){property, .reason = reason};
  return true;
}

// Invariants hold for the rest of a script, where each site repeats its last value.
static bool script_has_settled(const Input *script, const State *state) {
  for (int i = 0; i < script->choices.count; i++)
    if (state->chosen.items[i] < script->choices.items[i].values.count - 1) return false;
  return true;
}

bool proof_is_obstacle(Arena *arena, const Task *task, const Claim *claim, const Contract *contract,
                       State *state) {
  if (state->status == STATE_FAULTED || state->status == STATE_STUCK) return true;
  bool ends =
      state->status == STATE_HALTED || (state->status == STATE_RETURNED && state->is_whole_program);
  if (claim->kind == CLAIM_DIVERGENCE && (ends || !script_has_settled(claim->script, state)))
    return mark(state, STATE_STUCK, PROPERTY_TERMINATION, "the execution may end");
  // A caller gets all that its callee leaves, and answers for it.
  bool returns_to_caller = state->status == STATE_RETURNED && !state->is_whole_program &&
                           (task->is_whole_program || contract->function != task->function);
  if (proof_leftover(task, claim) == LEFTOVER_ANY || returns_to_caller) return false;
  Terms roots =
      state_roots(arena, state, state->is_whole_program ? 0 : contract->function->parameter_count);
  return heap_may_leak(arena, &state->heap, &roots) &&
         mark(state, STATE_FAULTED, PROPERTY_LEAKS, "a heap block may be out of reach here");
}
