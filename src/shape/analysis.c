#include "shape/analysis.h"

#include "heap/reach.h"
#include "ir/flow.h"
#include "kernel/check.h"
#include "shape/cells.h"
#include "shape/exits.h"
#include "shape/footprint.h"
#include "shape/given.h"

#include <glib.h>

enum { DEEPEST_CALL_SPLIT = 3, MOST_FAILURES_PER_NODE = 24, MOST_RETURNS_PER_NODE = 200 };

typedef struct Context Context;

// A contract's precondition, one of its postconditions, or an invariant.
typedef struct {
  Disjunct disjunct; // first, so that a pointer to it is a pointer to the node
  Context *context;
  Frames frames;      // none in a precondition or a postcondition
  int disjunct_index; // one more than that of a written invariant which it restates, or 0
  bool is_queued;
  States failures;
  States returns; // where they are merged only at the end
} Node;

typedef VEC(Node *) Nodes;

// The calls of one function that start in one precondition.
struct Context {
  Contract contract;
  Node *entry; // the precondition without its extra ghosts
  Nodes exits, callers;
  bool has_fixed_posts;
  bool is_retired; // replaced by a weaker one
  int index;
};

typedef struct {
  Arena *arena, *scratch;
  const Request *request;
  Merger merger;
  Paths paths;
  VEC(Context *) contexts;
  Nodes nodes, queue;
  TermMap bucket_indexes; // from the hash of a place
  VEC(Nodes) buckets;
  Analysis result;
  bool has_failed, has_too_many_returns;
} Analyser;

static bool fail(Analyser *a, const State *state, const char *reason) {
  State stopped = *state;
  if (reason) stopped.obstacle = (Obstacle){PROPERTY_COUNT, .reason = reason};
  if (!a->has_failed)
    a->result.obstacle = finding_of_obstacle(a->arena, a->request->task, &stopped);
  a->has_failed = true;
  return false;
}

static void fail_for_lack(Analyser *a, const State *state, const char *reason) {
  State stopped = *state;
  stopped.obstacle = (Obstacle){PROPERTY_CONTRACTS, .reason = reason};
  fail(a, &stopped, NULL);
}

static void enqueue(Analyser *a, Node *node) {
  if (!node->is_queued) vec_push(a->arena, &a->queue, node);
  node->is_queued = true;
}

// Code order is close to topological order, so that joins see all their inputs before they are
// left.
static bool runs_before(const Node *x, const Node *y) {
  if (x->context != y->context) return x->context->index > y->context->index;
  for (int i = 0; i < x->frames.count && i < y->frames.count; i++)
    if (x->frames.items[i].pc != y->frames.items[i].pc)
      return x->frames.items[i].pc < y->frames.items[i].pc;
  return x->frames.count < y->frames.count;
}

static Node *dequeue(Analyser *a) {
  int first = 0;
  for (int i = 1; i < a->queue.count; i++)
    if (runs_before(a->queue.items[i], a->queue.items[first])) first = i;
  Node *node = a->queue.items[first];
  vec_remove(&a->queue, first);
  node->is_queued = false;
  return node;
}

static Node *new_node(Analyser *a, Context *context, const Disjunct *disjunct,
                      const Frames *frames) {
  Node *node = arena_one(a->arena, Node);
  *node = (Node){*disjunct, context, *frames, .is_queued = false};
  vec_unshare(a->arena, &node->frames);
  vec_push(a->arena, &a->nodes, node);
  return node;
}

static Context *new_context(Analyser *a, const Function *function, const Disjunct *core,
                            const Heap *pre) {
  Context *context = arena_one(a->arena, Context);
  *context = (Context){{function, *pre, {0}, NULL}, .index = a->contexts.count};
  context->entry = new_node(a, context, core, &(Frames){0});
  vec_push(a->arena, &a->contexts, context);
  enqueue(a, context->entry);
  return context;
}

static void fix_contract(Context *context, const WrittenCase *written, const Heaps *posts) {
  context->contract.written = written;
  context->has_fixed_posts = written || posts;
  if (context->has_fixed_posts) context->contract.posts = written ? written->posts : *posts;
}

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

// Returns the node that grew or was added, or NULL.
static Node *merge_into(Analyser *a, Context *context, Nodes *nodes, State *state) {
  Disjunct fresh;
  int index = merge_state(&a->merger, (Disjunct **)nodes->items, nodes->count, state, &fresh);
  if (index == MERGE_FAILED)
    fail(a, state, "no invariant was found for the structure that is built here");
  if (index == nodes->count)
    vec_push(a->arena, nodes, new_node(a, context, &fresh, &state->frames));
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
  Node *grown =
      merge_into(a, context, find_bucket(a, context, &state->frames, disjunct_index), state);
  if (!grown) return;
  grown->disjunct_index = disjunct_index;
  enqueue(a, grown);
}

static void arrive_at_invariant(Analyser *a, Context *context, const WrittenCase *written,
                                const State *state) {
  Restatements cases = {0};
  if (!given_restate(a->scratch, a->request->prover, written, state, &cases)) {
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

static void arrive_at_cut(Analyser *a, Context *context, State *state) {
  const Request *request = a->request;
  const WrittenCase *written = request->follows_invariants && state->frames.count == 1
                                   ? written_case_of(request->task, &context->contract)
                                   : NULL;
  if (written_invariant(written, state_frame(state)->pc))
    arrive_at_invariant(a, context, written, state);
  else if (request->infers_no_invariants && !state_frame(state)->function->is_model)
    fail_for_lack(a, state, "this loop has no invariant");
  else merge_at_cut(a, context, state, 0);
}

static bool defers_returns(const Analyser *a) {
  return !flow_is_recursive(a->request->task->machine->program, a->request->task->function);
}

static void arrive_at_return(Analyser *a, Node *node, State *state) {
  Context *context = node->context;
  if (context->has_fixed_posts) return;
  if (context->index == 0 && defers_returns(a)) {
    a->has_too_many_returns |= node->returns.count == MOST_RETURNS_PER_NODE;
    if (!a->has_too_many_returns && !node->failures.count)
      vec_push(a->arena, &node->returns, state_copy(a->arena, state));
  } else if (merge_into(a, context, &context->exits, state)) {
    vec_each (caller, &context->callers) enqueue(a, *caller);
  }
}

static bool can_serve(const Analyser *a, const Context *context, const Function *callee) {
  return context->contract.function == callee && !context->is_retired &&
         !(context->index == 0 && a->request->task->is_whole_program);
}

static void resume_after(Analyser *a, Node *caller, Context *context, const State *state,
                         const Attempt *match) {
  bool is_known = false;
  vec_each (known, &context->callers) is_known |= *known == caller;
  if (!is_known) vec_push(a->arena, &context->callers, caller);
  const Heap *pre = &context->contract.pre;
  if (context->has_fixed_posts)
    vec_each (post, &context->contract.posts)
      paths_resume(&a->paths, state, &match->frame, pre, &match->derivation.substitution, post);
  vec_each (exit, &context->exits)
    paths_resume(&a->paths, state, &match->frame, pre, &match->derivation.substitution,
                 &(*exit)->disjunct.heap);
}

// The context that the kernel will be advised to use for a call.
typedef struct {
  Context *context; // NULL if none fits
  Attempt attempt;
  Terms hidden; // pointers that the caller will use again, and would know nothing of
} Fit;

static Fit find_context(Analyser *a, const State *call) {
  VEC(Entailment) choices = {0};
  VEC(Context *) contexts = {0};
  vec_each (context, &a->contexts) {
    if (!can_serve(a, *context, call->callee)) continue;
    vec_push(a->scratch, &contexts, *context);
    vec_push(a->scratch, &choices,
             (Entailment){&call->heap, &(*context)->contract.pre, call->callee->parameter_count,
                          LEFTOVER_ANY});
  }
  Fit fit = {0};
  int choice =
      prover_choose(a->request->prover, a->scratch, choices.items, choices.count, &fit.attempt);
  if (choice < 0) {
    fit.attempt.has_hint &= contexts.count && contexts.items[0]->index == 0;
    return fit;
  }
  fit.context = contexts.items[choice];
  const Frame *frame = state_frame(call);
  const bool *live =
      state_live_registers(a->scratch, a->request->task->machine, call, call->frames.count - 1);
  for (int i = 0; i < frame->function->registers.count; i++) {
    Term pointer = state_register(call, i)->term;
    if (live[i] && attempt_hides(&choices.items[choice], &fit.attempt, pointer))
      terms_add(a->scratch, &fit.hidden, term_root(pointer));
  }
  return fit;
}

// Adds or weakens a context so that it fits the call, and names the `kept` pointers.
static bool add_context(Analyser *a, const State *call, const Terms *kept) {
  State entry = {.heap = footprint_of_call(a->scratch, a->request->task->machine, call),
                 .status = STATE_CALLING};
  vec_each (pointer, kept) vec_push(a->scratch, &entry.heap.slots, (Value){*pointer, false});
  Nodes entries = {0};
  vec_each (context, &a->contexts)
    if (can_serve(a, *context, call->callee) && (*context)->index > 0 &&
        (*context)->entry->disjunct.heap.slots.count == entry.heap.slots.count)
      vec_push(a->scratch, &entries, (*context)->entry);
  Disjunct core;
  int index = merge_state(&a->merger, (Disjunct **)entries.items, entries.count, &entry, &core);
  if (index < 0) return false;
  if (index < entries.count) {
    entries.items[index]->context->is_retired = true;
    core = entries.items[index]->disjunct;
  }
  // Earlier calls may now be advised differently.
  vec_each (context, &a->contexts)
    for (int i = 0; i < (*context)->callers.count && (*context)->contract.function == call->callee;
         i++)
      if ((*context)->is_retired || kept->count) enqueue(a, (*context)->callers.items[i]);
  Heap pre = footprint_with_ghosts(a->arena, &core.heap, false);
  new_context(a, call->callee, &core, &pre);
  return true;
}

static void arrive_at_call(Analyser *a, Node *caller, const State *state, int depth) {
  Fit fit = find_context(a, state);
  if (!fit.context && fit.attempt.has_hint && depth < DEEPEST_CALL_SPLIT) {
    Heaps cases = {0};
    heap_unfold(a->scratch, &state->heap, fit.attempt.hint, &cases);
    vec_each (each, &cases) {
      State refined = *state;
      refined.heap = *each;
      arrive_at_call(a, caller, &refined, depth + 1);
    }
    return;
  }
  if (!fit.context && add_context(a, state, &fit.hidden)) fit = find_context(a, state);
  if (fit.hidden.count && add_context(a, state, &fit.hidden)) fit = find_context(a, state);
  if (fit.context) resume_after(a, caller, fit.context, state, &fit.attempt);
  else fail(a, state, "no contract was found for this recursive call");
}

static void meet_obstacle(Analyser *a, Node *node, const State *state) {
  const Obstacle *obstacle = &state->obstacle;
  bool may_be_excluded = !a->request->task->is_whole_program &&
                         a->request->claim->kind == CLAIM_SAFETY &&
                         (state->status == STATE_FAULTED || obstacle->need == NEED_FACT) &&
                         obstacle->property != PROPERTY_LEAKS;
  a->result.meets_unmodelled =
      obstacle->property == PROPERTY_COUNT && obstacle->need == NEED_NOTHING;
  a->result.meets_fault = true;
  a->result.fails_at_once |= node == a->contexts.items[0]->entry && a->contexts.count == 1 &&
                             node->context->callers.count == 0;
  if (!may_be_excluded && !(a->request->repair && a->request->repair->has_changed))
    fail(a, state, NULL);
  else if (node->failures.count < MOST_FAILURES_PER_NODE)
    vec_push(a->arena, &node->failures, state_copy(a->arena, state));
}

static void arrive_at_written_call(Analyser *a, Node *node, const State *state) {
  const Request *request = a->request;
  Advisor advisor = prover_advisor(request->prover);
  WrittenCall call = {request->task,           &a->paths, &advisor, a->merger.leftover,
                      request->enters_callees, {0}};
  const State *failure = written_call_follow(&call, state);
  if (failure) meet_obstacle(a, node, failure);
  vec_each (obligation, &call.obligations) {
    const WrittenCase *written = obligation->written;
    bool is_known = false;
    vec_each (context, &a->contexts) is_known |= (*context)->contract.written == written;
    if (!is_known)
      fix_contract(
          new_context(a, written->function, &(Disjunct){.heap = written->pre}, &written->pre),
          written, NULL);
  }
}

static State *start_state(Analyser *a, const Node *node) {
  const Request *request = a->request;
  const Context *context = node->context;
  if (node == context->entry)
    return proof_start(a->scratch, request->task, request->claim, &context->contract,
                       context->index);
  return proof_start_at(a->scratch, request->task, request->claim,
                        &(Invariant){context->index, node->frames, node->disjunct.heap});
}

static void observe(void *repair, const State *state) { repair_observe(repair, state); }

static void explore(Analyser *a, Node *node) {
  const Request *request = a->request;
  Context *context = node->context;
  arena_reset(a->scratch);
  node->failures.count = 0;
  node->returns.count = 0;
  a->paths.observe = request->repair && context->index == 0 ? observe : NULL;
  paths_start(&a->paths, start_state(a, node));
  for (State *state; !a->has_failed && !context->is_retired && (state = paths_next(&a->paths));) {
    if (proof_is_obstacle(a->scratch, request->task, request->claim, &context->contract, state))
      meet_obstacle(a, node, state);
    else if (state->status == STATE_RUNNING) arrive_at_cut(a, context, state);
    else if (state->status == STATE_CALLING && a->paths.executor.heeds_annotations &&
             written_has_contract(request->task->machine, state->callee))
      arrive_at_written_call(a, node, state);
    else if (state->status == STATE_CALLING && request->infers_no_invariants)
      fail_for_lack(a, state, "this recursive call has no contract");
    else if (state->status == STATE_CALLING) arrive_at_call(a, node, state, 0);
    else if (state->status == STATE_RETURNED && !state->is_whole_program)
      arrive_at_return(a, node, state);
  }
  if (budget_exhausted(request->budget))
    fail(a, start_state(a, node), "the search for invariants ran out of steps here");
  if (request->repair && request->repair->has_changed && node->failures.count)
    fail(a, node->failures.items[0], NULL);
}

static void collect_failures(Analyser *a) {
  bool is_complete = !a->has_failed;
  vec_each (node, &a->nodes) {
    if ((*node)->context->is_retired) continue;
    vec_each (state, &(*node)->failures) {
      fail(a, *state, NULL);
      if (is_complete && (*node)->context->index == 0)
        vec_push(a->arena, &a->result.failures, *state);
    }
  }
}

// The kernel is advised to use the first invariant that holds, so those that know more come first.
static int compare_nodes(const void *x, const void *y, void *context) {
  (void)context;
  return cells_count_known(&(*(Node *const *)y)->disjunct.heap) -
         cells_count_known(&(*(Node *const *)x)->disjunct.heap);
}

static void drop_covered_invariants(Analyser *a, Proof *proof) {
  for (int i = 0; i < proof->invariants.count; i++) {
    const Invariant *own = &proof->invariants.items[i];
    bool is_covered = false;
    vec_each (other, &proof->invariants)
      is_covered = is_covered || (other != own && other->contract == own->contract &&
                                  frames_equal(&other->frames, &own->frames) &&
                                  prover_prove(a->request->prover, a->scratch,
                                               &(Entailment){&own->heap, &other->heap,
                                                             own->heap.slots.count, LEFTOVER_NONE},
                                               &(Attempt){0}));
    if (is_covered) vec_remove(&proof->invariants, i--);
  }
}

static Proof *write_proof(Analyser *a) {
  if (a->request->precision.keeps_cells || a->request->follows_invariants)
    g_qsort_with_data(a->nodes.items, a->nodes.count, sizeof(Node *), compare_nodes, NULL);
  Proof *proof = arena_one(a->arena, Proof);
  proof->cuts = a->request->cuts;
  proof->enters_callees = a->request->enters_callees;
  proof->ignores_memory = a->request->ignores_memory;
  proof->is_coarse = a->request->precision.is_coarse;
  States returns = {0};
  vec_each (node, &a->nodes)
    vec_each (state, &(*node)->returns) vec_push(a->arena, &returns, *state);
  proof->leaves_anything =
      a->has_too_many_returns ||
      (returns.count &&
       (a->request->claim->kind != CLAIM_SAFETY ||
        !exits_summarise(&a->merger, &returns, &a->contexts.items[0]->contract.posts)));
  vec_each (entry, &a->contexts) {
    Context *context = *entry;
    if (context->is_retired) continue;

    vec_each (exit, &context->exits)
      vec_push(a->arena, &context->contract.posts, (*exit)->disjunct.heap);
    context->index = proof->contracts.count;
    vec_push(a->arena, &proof->contracts, context->contract);
  }
  vec_each (node, &a->nodes)
    if ((*node)->frames.count && !(*node)->context->is_retired)
      vec_push(a->arena, &proof->invariants,
               (Invariant){(*node)->context->index, (*node)->frames, (*node)->disjunct.heap});
  if (a->request->brevity) drop_covered_invariants(a, proof);
  return proof;
}

Analysis analysis_run(Arena *arena, const Request *request) {
  const Task *task = request->task;
  Analyser a = {arena, arena_new(), request,
                .paths = proof_paths(task, request->claim, request->cuts, request->budget)};
  a.paths.executor.arena = a.scratch;
  a.paths.executor.ignores_memory = request->ignores_memory;
  a.paths.executor.is_coarse = request->precision.is_coarse;
  a.paths.context = request->repair;
  a.merger = merger_new(
      arena, (Folder){a.scratch, request->prover, .predicates = request->predicates}, task->machine,
      request->precision, proof_leftover(task, request->claim), request->budget);
  fix_contract(new_context(&a, task->function, &(Disjunct){.heap = request->pre}, &request->pre),
               request->written, request->posts);
  while (a.queue.count && !a.has_failed) {
    Node *node = dequeue(&a);
    if (!node->context->is_retired) explore(&a, node);
  }
  collect_failures(&a);
  if (!a.has_failed) a.result.proof = write_proof(&a);
  arena_free(a.scratch);
  return a.result;
}
