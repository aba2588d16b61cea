// What an analysis does with a state that arrives at a cut point.
#include "heap/reach.h"
#include "shape/analyser.h"
#include "shape/given.h"
#include "shape/grids.h"

static Nodes *find_bucket(Analyser *a, const Context *context, const Frames *frames,
                          int disjunct_index) {
  uint32_t hash = (uint32_t)(context->index + 257 * disjunct_index);
  vec_each (frame, frames)
    hash = (hash * 8191 + (uint32_t)frame->function->index) * 131071 + (uint32_t)frame->pc;
  for (hash |= 1U << 31;; hash = (hash + 1) | 1U << 31) {
    Term index = term_map_get(&a->bucket_indexes, hash);
    if (!index) break;
    Nodes *bucket = &a->buckets.items[index - 1];
    if (bucket->count && bucket->items[0]->context == context &&
        bucket->items[0]->disjunct_index == disjunct_index &&
        frames_equal(&bucket->items[0]->frames, frames))
      return bucket;
  }
  vec_push(a->arena, &a->buckets, (Nodes){0});
  term_map_set(a->arena, &a->bucket_indexes, hash, (Term)a->buckets.count);
  return vec_last(&a->buckets);
}

static void clear_dead_registers(Analyser *a, State *state, bool keeps_pointers) {
  for (int index = 0; index < state->frames.count; index++) {
    const Frame *frame = &state->frames.items[index];
    const bool *live = state_live_registers(a->scratch, a->request->task->machine, state, index);
    for (int i = 0; i < frame->function->registers.count; i++) {
      Value *slot = &state->heap.slots.items[frame->base + i];
      if (!live[i] && !(keeps_pointers && slot->term && term_root(slot->term))) *slot = (Value){0};
    }
  }
}

// A variable that is never read again is forgotten, unless it alone keeps a block from leaking.
static void forget_dead_variables(Analyser *a, const Context *context, State *state) {
  clear_dead_registers(a, state, true);
  Heap kept = state->heap;
  vec_unshare(a->scratch, &state->heap.slots);
  clear_dead_registers(a, state, false);
  if (a->merger.leftover == LEFTOVER_ANY) return;
  Terms roots = state_roots(
      a->scratch, state, state->is_whole_program ? 0 : context->contract.function->parameter_count);
  if (heap_may_leak(a->scratch, &state->heap, &roots)) state->heap = kept;
}

// Keeps the pointers that may count rounds or name a function to call.
static void forget_pointers(State *state) {
  state->heap.chunks.count = 0;
  vec_each (frame, &state->frames)
    for (int i = 0; i < frame->function->registers.count; i++) {
      const Layout *layout = frame->function->registers.items[i].layout;
      if (layout->scalar.kind == SCALAR_POINTER && layout->target &&
          layout->target->kind != LAYOUT_FUNCTION && layout->target->kind != LAYOUT_SCALAR)
        state->heap.slots.items[frame->base + i] = (Value){0};
    }
}

Node *analyser_merge_into(Analyser *a, Context *context, Nodes *nodes, State *state) {
  Disjunct fresh;
  int index = merge_state(&a->merger, (Disjunct **)nodes->items, nodes->count, state, &fresh);
  if (index == MERGE_FAILED)
    analyser_fail(a, state, "no invariant was found for the structure that is built here");
  if (index == nodes->count)
    vec_push(a->arena, nodes, analyser_new_node(a, context, &fresh, &state->frames));
  return index < 0 ? NULL : nodes->items[index];
}

static void forget_ghosts(const Analyser *a, const Context *context, State *state) {
  for (int i = 0; context->contract.written && i < context->contract.pre.slots.count; i++) {
    Value *ghost = &state->heap.slots.items[i];
    bool is_needed = a->request->brevity <
                     (ghost->term && term_root(ghost->term) ? BRIEF_IN_POINTERS : BRIEF_IN_ALL);
    vec_each (post, &context->contract.posts) is_needed |= post->slots.items[i].term != TERM_NONE;
    if (!is_needed) *ghost = (Value){0};
  }
}

static void merge_at_cut(Analyser *a, Context *context, State *state, int disjunct_index) {
  if (a->request->ignores_memory) forget_pointers(state);
  if (a->request->brevity) forget_ghosts(a, context, state);
  forget_dead_variables(a, context, state);
  Node *grown = analyser_merge_into(a, context,
                                    find_bucket(a, context, &state->frames, disjunct_index), state);
  if (!grown) return;
  grown->disjunct_index = disjunct_index;
  analyser_enqueue(a, grown);
}

static void arrive_at_invariant(Analyser *a, Context *context, const WrittenCase *written,
                                const State *state) {
  Restatements cases = {0};
  if (!given_restate(a->scratch, a->request->task->machine->program, a->request->prover, written,
                     state, &cases)) {
    if (!a->has_failed)
      a->result.obstacle = (Finding){PROPERTY_CONTRACTS,
                                     written_invariant(written, state_frame(state)->pc)->position,
                                     "this invariant was not shown to hold", NULL, NULL};
    a->has_failed = true;
  }
  Merger inferring = a->merger;
  a->merger.folder.predicates = &(Predicates){0};
  a->merger.precision = (Precision){
      {.finds_strides = true}, .separates_data = true, .keeps_cells = true, .is_literal = true};
  vec_each (each, &cases) merge_at_cut(a, context, each->state, 1 + each->disjunct);
  a->merger = inferring;
}

void analyser_arrive_at_cut(Analyser *a, Context *context, State *state) {
  const Request *request = a->request;
  Grid grid = context->index == 0 ? grid_of_newest_product(&request->pre, state) : (Grid){0};
  if (grid.area) a->result.hoisted = grid;
  const WrittenCase *written = request->follows_invariants && state->frames.count == 1
                                   ? written_case_of(request->task, &context->contract)
                                   : NULL;
  if (written_invariant(written, state_frame(state)->pc))
    arrive_at_invariant(a, context, written, state);
  else if (request->infers_no_invariants && !state_frame(state)->function->is_model)
    analyser_fail_for_lack(a, state, "this loop has no invariant");
  else merge_at_cut(a, context, state, 0);
}
