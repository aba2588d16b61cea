#include "kernel/check.h"
#include "shape/analyser.h"
#include "shape/cells.h"
#include "shape/exits.h"

#include <glib.h>

bool analyser_fail(Analyser *a, const State *state, const char *reason) {
  State stopped = *state;
  if (reason) stopped.obstacle = (Obstacle){PROPERTY_COUNT, .reason = reason};
  if (!a->has_failed)
    a->result.obstacle = finding_of_obstacle(a->arena, a->request->task, &stopped);
  a->has_failed = true;
  return false;
}

void analyser_fail_for_lack(Analyser *a, const State *state, const char *reason) {
  State stopped = *state;
  stopped.obstacle = (Obstacle){PROPERTY_CONTRACTS, .reason = reason};
  analyser_fail(a, &stopped, NULL);
}

void analyser_enqueue(Analyser *a, Node *node) {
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

Node *analyser_new_node(Analyser *a, Context *context, const Disjunct *disjunct,
                        const Frames *frames) {
  Node *node = arena_one(a->arena, Node);
  *node = (Node){*disjunct, context, *frames, .is_queued = false};
  vec_unshare(a->arena, &node->frames);
  vec_push(a->arena, &a->nodes, node);
  return node;
}

void analyser_meet_obstacle(Analyser *a, Node *node, const State *state) {
  const Obstacle *obstacle = &state->obstacle;
  bool may_be_excluded = !a->request->task->is_whole_program &&
                         a->request->claim->kind == CLAIM_SAFETY &&
                         (obstacle->need == NEED_FACT ||
                          (state->status == STATE_FAULTED && obstacle->property != PROPERTY_LEAKS));
  a->result.meets_unmodelled =
      obstacle->property == PROPERTY_COUNT && obstacle->need == NEED_NOTHING;
  a->result.meets_fault = true;
  a->result.fails_at_once |= node == a->contexts.items[0]->entry && a->contexts.count == 1 &&
                             node->context->callers.count == 0;
  if (!may_be_excluded && !(a->request->repair && a->request->repair->has_changed))
    analyser_fail(a, state, NULL);
  else if (node->failures.count < MOST_FAILURES_PER_NODE)
    vec_push(a->arena, &node->failures, state_copy(a->arena, state));
  if (may_be_excluded && node->context->index == 0 &&
      a->result.first_failures.count < MOST_FIRST_FAILURES)
    vec_push(a->arena, &a->result.first_failures, state_copy(a->arena, state));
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
      analyser_meet_obstacle(a, node, state);
    else if (state->status == STATE_RUNNING) analyser_arrive_at_cut(a, context, state);
    else if (state->status == STATE_CALLING && a->paths.executor.heeds_annotations &&
             written_has_contract(request->task->machine, state->callee))
      analyser_arrive_at_written_call(a, node, state);
    else if (state->status == STATE_CALLING && request->infers_no_invariants)
      analyser_fail_for_lack(a, state, "this recursive call has no contract");
    else if (state->status == STATE_CALLING) analyser_arrive_at_call(a, node, state, 0);
    else if (state->status == STATE_RETURNED && !state->is_whole_program)
      analyser_arrive_at_return(a, node, state);
  }
  // What is lost piles up, and is then the cause.
  vec_each (failure, &a->result.first_failures)
    if (budget_exhausted(request->budget) && (*failure)->obstacle.property == PROPERTY_LEAKS)
      analyser_fail(a, *failure, NULL);
  if (budget_exhausted(request->budget))
    analyser_fail(a, start_state(a, node), "the search for invariants ran out of steps here");
  if (request->repair && request->repair->has_changed && node->failures.count)
    analyser_fail(a, node->failures.items[0], NULL);
}

static void collect_failures(Analyser *a) {
  bool is_complete = !a->has_failed;
  vec_each (node, &a->nodes) {
    if ((*node)->context->is_retired) continue;
    vec_each (state, &(*node)->failures) {
      analyser_fail(a, *state, NULL);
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
  a.merger.joins_counts = true;
  analyser_fix_contract(
      analyser_new_context(&a, task->function, &(Disjunct){.heap = request->pre}, &request->pre),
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
