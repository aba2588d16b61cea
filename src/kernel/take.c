#include "kernel/take.h"

#include "heap/facts.h"
#include "kernel/parity_model.h"
#include "kernel/segments.h"

enum { MOST_UNFOLDINGS = 4, MODEL_STEPS = 200000 };

typedef struct {
  State *state;
  int unfoldings;
} Case;

typedef struct {
  const Taker *taker;
  Arena *arena;
  const Assertion *assertion;
  Leftover leftover;
  States *frames;
  VEC(Case) cases;
  Taken result;
} Taking;

// One case against all the choices. `left` is its heap, with the goal's known values as last slots.
typedef struct {
  Case from;
  Heap left;
  Entailment *choices;
  int count, known;
} Problem;

static void add_case(Taking *taking, Case from, Heap heap) {
  States settled = {0};
  state_settle(taking->taker->executor, from.state, heap, &settled);
  vec_each (state, &settled)
    vec_push(taking->arena, &taking->cases, (Case){*state, from.unfoldings});
}

static void split_on_fact(Taking *taking, Case from, Term fact) {
  for (int side = 0; side < 2; side++) {
    Heap heap = heap_copy(taking->arena, &from.state->heap);
    if (heap_assume(taking->arena, &heap, side ? fact : term_not(fact)))
      add_case(taking, from, heap);
  }
}

static void add_frame(Taking *taking, const Problem *problem, Heap frame) {
  State state = *problem->from.state;
  int first_witness = problem->left.slots.count;
  memmove(frame.slots.items + first_witness - problem->known, frame.slots.items + first_witness,
          sizeof(Value) * (size_t)(frame.slots.count - first_witness));
  frame.slots.count -= problem->known;
  state.heap = frame;
  assertion_bind(&state, taking->assertion);
  state_settle(taking->taker->executor, &state, state.heap, taking->frames);
}

static bool try_quickly(Taking *taking, const Problem *problem) {
  Subtraction hinted = {.has_hint = false};
  for (int i = 0; i < problem->count; i++) {
    Subtraction subtraction;
    if (segments_subtract(taking->arena, taking->taker->advisor, &problem->choices[i],
                          &subtraction)) {
      add_frame(taking, problem, subtraction.frame);
      return true;
    }
    if (!hinted.has_hint) hinted = subtraction;
  }
  Case from = problem->from;
  if (!hinted.has_hint || from.unfoldings++ == MOST_UNFOLDINGS) return false;
  Heaps heaps = {0};
  heap_unfold(taking->arena, &from.state->heap, hinted.hint, &heaps);
  vec_each (heap, &heaps) add_case(taking, from, *heap);
  return true;
}

static void refute(Taking *taking, const Problem *problem, Heap model) {
  taking->result = (Taken){VERDICT_REFUTED, model, false};
  Budget budget = {MODEL_STEPS};
  for (int i = 0; i < problem->count && taking->leftover != LEFTOVER_ANY; i++) {
    Entailment part = {&model, problem->choices[i].right, problem->known, LEFTOVER_ANY};
    taking->result.is_leak |=
        parity_model_satisfies(taking->arena, &part, &budget) && !budget_exhausted(&budget);
  }
}

static bool try_models(Taking *taking, const Problem *problem) {
  Budget budget = {MODEL_STEPS};
  Heap model;
  bool is_found = parity_model_refute(taking->arena, &problem->left, problem->choices,
                                      problem->count, &budget, &model);
  budget_spend(taking->taker->executor->budget, MODEL_STEPS - budget.steps);
  if (is_found) refute(taking, problem, model);
  return is_found;
}

static bool split_on_emptiness(Taking *taking, Case from) {
  const Heap *heap = &from.state->heap;
  vec_each (instance, &heap->instances) {
    Term end = instance->hole.predicate ? instance->hole.arguments[0] : TERM_ZERO;
    Term is_empty = term_eq(instance->head.arguments[0], end);
    if (is_empty == TERM_TRUE || heap_implies(heap, term_not(is_empty))) continue;
    split_on_fact(taking, from, is_empty);
    return true;
  }
  return false;
}

static void take_in_case(Taking *taking, Case from) {
  Goal goal = assertion_goal(taking->taker->executor, from.state, taking->assertion);
  if (budget_exhausted(taking->taker->executor->budget)) return;
  if (goal.open_case) {
    split_on_fact(taking, from, goal.open_case);
    return;
  }
  Problem problem = {from, from.state->heap,
                     arena_array(taking->arena, Entailment, goal.choices.count), goal.choices.count,
                     goal.known.count};
  vec_unshare(taking->arena, &problem.left.slots);
  vec_each (value, &goal.known)
    vec_push(taking->arena, &problem.left.slots, (Value){*value, false});
  for (int i = 0; i < problem.count; i++)
    problem.choices[i] =
        (Entailment){&problem.left, &goal.choices.items[i], problem.known, taking->leftover};
  if (try_quickly(taking, &problem)) return;
  if (taking->taker->is_quick ||
      (!try_models(taking, &problem) && !split_on_emptiness(taking, from)))
    taking->result.verdict = VERDICT_UNKNOWN;
}

Taken take_assertion(const Taker *taker, const State *state, const Assertion *assertion,
                     Leftover leftover, States *frames) {
  Executor *executor = taker->executor;
  Taking taking = {taker,    executor->arena, assertion,
                   leftover, frames,          .result.verdict = VERDICT_PROVED};
  int frame_count = frames->count;
  budget_spend(executor->budget, state_weight(state));
  vec_push(taking.arena, &taking.cases, (Case){state_copy(taking.arena, state), 0});
  while (taking.cases.count && taking.result.verdict == VERDICT_PROVED) {
    take_in_case(&taking, taking.cases.items[--taking.cases.count]);
    if (budget_exhausted(executor->budget) && taking.result.verdict == VERDICT_PROVED)
      taking.result.verdict = VERDICT_UNKNOWN;
  }
  if (taking.result.verdict != VERDICT_PROVED) frames->count = frame_count;
  return taking.result;
}
