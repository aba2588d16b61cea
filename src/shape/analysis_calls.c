// What an analysis does with calls by contract, and with returns.
#include "ir/flow.h"
#include "shape/analyser.h"
#include "shape/footprint.h"
#include "shape/given.h"

// The context that the kernel will be advised to use for a call.
typedef struct {
  Context *context; // NULL if none fits
  Attempt attempt;
  Terms hidden; // pointers that the caller will use again, and would know nothing of
} Fit;

Context *analyser_new_context(Analyser *a, const Function *function, const Disjunct *core,
                              const Heap *pre) {
  Context *context = arena_one(a->arena, Context);
  *context = (Context){{function, *pre, {0}, NULL}, .index = a->contexts.count};
  context->entry = analyser_new_node(a, context, core, &(Frames){0});
  vec_push(a->arena, &a->contexts, context);
  analyser_enqueue(a, context->entry);
  return context;
}

void analyser_fix_contract(Context *context, const WrittenCase *written, const Heaps *posts) {
  context->contract.written = written;
  context->has_fixed_posts = written || posts;
  if (context->has_fixed_posts) context->contract.posts = written ? written->posts : *posts;
}

static bool defers_returns(const Analyser *a) {
  return !flow_is_recursive(a->request->task->machine->program, a->request->task->function);
}

// Of a function that only works on arrays. Its postcondition would otherwise grow with each size
// for which it is seen to return, and all its loops be analysed again.
static void forget_extents(const Context *context, State *state) {
  const Function *function = context->contract.function;
  if (function->result || context->contract.pre.instances.count) return;
  vec_each (chunk, &context->contract.pre.chunks)
    if (chunk->cells.count || chunk->filled != chunk->size) return;
  for (int i = 0; i < function->parameter_count; i++)
    if (function->registers.items[i].layout->scalar.kind != SCALAR_POINTER)
      state->heap.slots.items[i] = (Value){0};
}

void analyser_arrive_at_return(Analyser *a, Node *node, State *state) {
  Context *context = node->context;
  if (context->has_fixed_posts) return;
  if (context->index == 0 && defers_returns(a)) {
    a->has_too_many_returns |= node->returns.count == MOST_RETURNS_PER_NODE;
    if (!a->has_too_many_returns && !node->failures.count)
      vec_push(a->arena, &node->returns, state_copy(a->arena, state));
    return;
  }
  if (a->request->precision.likeness.forgets_sizes) forget_extents(context, state);
  if (analyser_merge_into(a, context, &context->exits, state))
    vec_each (caller, &context->callers) analyser_enqueue(a, *caller);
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
      if ((*context)->is_retired || kept->count) analyser_enqueue(a, (*context)->callers.items[i]);
  Heap pre = footprint_with_ghosts(a->arena, &core.heap, false);
  analyser_new_context(a, call->callee, &core, &pre);
  return true;
}

void analyser_arrive_at_call(Analyser *a, Node *caller, const State *state, int depth) {
  Fit fit = find_context(a, state);
  if (!fit.context && fit.attempt.has_hint && depth < DEEPEST_CALL_SPLIT) {
    Heaps cases = {0};
    heap_unfold(a->scratch, &state->heap, fit.attempt.hint, &cases);
    vec_each (each, &cases) {
      State refined = *state;
      refined.heap = *each;
      analyser_arrive_at_call(a, caller, &refined, depth + 1);
    }
    return;
  }
  if (!fit.context && add_context(a, state, &fit.hidden)) fit = find_context(a, state);
  if (fit.hidden.count && add_context(a, state, &fit.hidden)) fit = find_context(a, state);
  if (fit.context) resume_after(a, caller, fit.context, state, &fit.attempt);
  else analyser_fail(a, state, "no contract was found for this recursive call");
}

void analyser_arrive_at_written_call(Analyser *a, Node *node, const State *state) {
  const Request *request = a->request;
  Advisor advisor = prover_advisor(request->prover);
  WrittenCall call = {request->task,           &a->paths, &advisor, a->merger.leftover,
                      request->enters_callees, {0}};
  const State *failure = written_call_follow(&call, state);
  if (failure) analyser_meet_obstacle(a, node, failure);
  vec_each (obligation, &call.obligations) {
    const WrittenCase *written = obligation->written;
    bool is_known = false;
    vec_each (context, &a->contexts) is_known |= (*context)->contract.written == written;
    if (!is_known)
      analyser_fix_contract(analyser_new_context(a, written->function,
                                                 &(Disjunct){.heap = written->pre}, &written->pre),
                            written, NULL);
  }
}
