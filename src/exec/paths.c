#include "exec/paths.h"

#include "heap/unfold.h"
#include "ir/flow.h"

enum { FACTS_BETWEEN_SWEEPS = 100 };

void paths_start(Paths *paths, State *state) {
  paths->executor.uses_contracts = paths->cuts != CUT_NOWHERE;
  paths->executor.successors = paths->pending = paths->stopped = (States){0};
  vec_push(paths->executor.arena, &paths->pending, state);
}

static void take_successors(Paths *paths) {
  vec_each (state, &paths->executor.successors)
    vec_push(paths->executor.arena, &paths->pending, *state);
}

State *paths_add_post(Paths *paths, const State *caller, const Heap *frame, const Heap *pre,
                      const TermMap *substitution, const Heap *post) {
  Arena *arena = paths->executor.arena;
  State shell = *caller;
  shell.heap = *frame;
  State *state = state_copy(arena, &shell);
  budget_spend(paths->executor.budget, 2 * state_weight(state));
  state->heap.slots.count -= caller->callee->parameter_count;
  // The callee may have reused their addresses.
  heap_forget_ended_blocks(&state->heap, 0);
  Term *ghosts = arena_array(arena, Term, pre->slots.count);
  for (int i = 0; i < pre->slots.count; i++)
    if (pre->slots.items[i].term)
      ghosts[i] = term_substitute(pre->slots.items[i].term, substitution);
  return heap_conjoin(arena, &state->heap, post, ghosts, pre->slots.count) ? state : NULL;
}

void paths_finish_call(Paths *paths, State *state) {
  exec_finish_call(&paths->executor, state, state->callee);
  state_assume_types(paths->executor.arena, state);
  take_successors(paths);
}

void paths_resume(Paths *paths, const State *caller, const Heap *frame, const Heap *pre,
                  const TermMap *substitution, const Heap *post) {
  State *state = paths_add_post(paths, caller, frame, pre, substitution, post);
  if (state) paths_finish_call(paths, state);
}

void paths_enter(Paths *paths, const State *caller) {
  State *state = state_copy(paths->executor.arena, caller);
  state->status = STATE_RUNNING;
  state_push_frame(paths->executor.arena, paths->executor.machine, state, state->callee);
  vec_push(paths->executor.arena, &paths->pending, state);
}

static bool is_at_cut(const Paths *paths, State *state) {
  if (paths->cuts == CUT_NOWHERE || !state->has_moved) return false;
  const Program *program = paths->executor.machine->program;
  const Frame *frame = state_frame(state);
  if (!flow_is_loop_head(program, frame->function, frame->pc) &&
      !(paths->cuts == CUT_AT_JOINS && flow_is_join(program, frame->function, frame->pc)))
    return false;
  if (state->warm_up == 0) return true;
  state->warm_up--;
  state->has_moved = false;
  return false;
}

// Takes out the instances that must be empty, so that equal heaps look alike.
static void settle(Paths *paths, State *state) {
  Arena *arena = paths->executor.arena;
  Split split;
  if (!heap_find_empty(&state->heap, &split)) {
    heap_align_blocks(&state->heap);
    state_forget_temporaries(arena, paths->executor.machine, state);
    vec_push(arena, &paths->stopped, state);
    return;
  }
  Heaps cases = {0};
  heap_unfold(arena, &state->heap, split, &cases);
  vec_each (each, &cases) {
    State *refined = arena_copy(arena, state, sizeof *state);
    vec_unshare(arena, &refined->frames);
    refined->heap = *each;
    if (budget_spend(paths->executor.budget, 2 * state_weight(state))) settle(paths, refined);
  }
}

// Each query reads all the facts, and long straight code would keep those of all its temporaries.
static void sweep_facts(Paths *paths, State *state) {
  Arena *arena = paths->executor.arena;
  Terms facts = state->heap.facts, *kept = &state->heap.facts;
  state_forget_temporaries(arena, paths->executor.machine, state);
  kept->count = 0;
  TermMap uses = heap_tally_uses(arena, &state->heap);
  vec_each (fact, &facts) {
    bool is_live = true;
    for (int i = 0; i < term_node(*fact)->count; i++) {
      Term variable = term_node(*fact)->monomials[i].variable;
      is_live &= term_is_rigid(variable) || term_map_get(&uses, variable);
    }
    if (is_live) kept->items[kept->count++] = *fact;
  }
  state->facts_kept = kept->count;
}

static void advance(Paths *paths, State *state) {
  if (paths->executor.is_coarse &&
      state->heap.facts.count > 2 * state->facts_kept + FACTS_BETWEEN_SWEEPS)
    sweep_facts(paths, state);
  const Frame frame = *state_frame(state);
  const Instruction *instruction = frame_instruction(&frame);
  if (paths->observe) paths->observe(paths->context, state);
  exec_step(&paths->executor, state);
  take_successors(paths);
  if (!paths->edges || frame.function != paths->traced || instruction->opcode != IR_BRANCH) return;
  vec_each (next, &paths->executor.successors)
    for (int side = 0; side < 2; side++)
      paths->edges[2 * frame.pc + side] |= state_frame(*next)->pc == instruction->targets[side];
}

State *paths_next(Paths *paths) {
  while (!budget_exhausted(paths->executor.budget)) {
    if (paths->stopped.count) return paths->stopped.items[--paths->stopped.count];
    if (paths->pending.count == 0) break;
    State *state = paths->pending.items[--paths->pending.count];
    if (state->status == STATE_RUNNING && !is_at_cut(paths, state)) advance(paths, state);
    else settle(paths, state);
  }
  return NULL;
}
