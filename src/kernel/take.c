#include "kernel/take.h"

#include "heap/facts.h"
#include "heap/parity.h"
#include "heap/segment.h"
#include "kernel/decide.h"
#include "kernel/parity_model.h"
#include "kernel/segments.h"

enum {
  MOST_UNFOLDINGS = 4,
  MOST_CASES_PAST_UNKNOWN = 200,
  PROVER_STEPS = 100000,
  MODEL_STEPS = 200000
};

typedef struct {
  State *state;
  int unfoldings;
  bool is_searched; // for a countermodel, as part of a larger case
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

static void add_cases(Taking *taking, Case from, const States *states) {
  vec_each (state, states) {
    from.state = *state;
    vec_push(taking->arena, &taking->cases, from);
  }
}

static bool split_on_fact(Taking *taking, Case from, Term fact) {
  States states = {0};
  if (fact) state_split(taking->taker->executor, from.state, fact, &states);
  add_cases(taking, from, &states);
  return fact;
}

static bool unfold(Taking *taking, Case from, Split split) {
  if (taking->taker->effort == EFFORT_LEAST || from.unfoldings++ == MOST_UNFOLDINGS) return false;
  Heaps heaps = {0};
  heap_unfold(taking->arena, &from.state->heap, split, &heaps);
  States states = {0};
  vec_each (heap, &heaps) state_settle(taking->taker->executor, from.state, *heap, &states);
  add_cases(taking, from, &states);
  return true;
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
  return hinted.has_hint && unfold(taking, problem->from, hinted.hint);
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

typedef struct {
  Arena *arena;
  TermMap variables;
} Renumbering;

static void replace_number(Renumbering *renumbering, Term *value) {
  if (!*value || *value == TERM_ZERO) return;
  if (!term_map_get(&renumbering->variables, *value))
    term_map_set(renumbering->arena, &renumbering->variables, *value, term_fresh(SORT_POINTER));
  *value = term_map_get(&renumbering->variables, *value);
}

static Heap with_variables_for_numbers(Arena *arena, Heap model) {
  Renumbering renumbering = {.arena = arena};
  vec_each (slot, &model.slots) replace_number(&renumbering, &slot->term);
  vec_each (chunk, &model.chunks) {
    replace_number(&renumbering, &chunk->address);
    vec_each (cell, &chunk->cells) replace_number(&renumbering, &cell->value.term);
  }
  return model;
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

// The full prover does not read exclusive or, and its countermodels are not the smallest.
static bool try_prover(Taking *taking, const Problem *problem) {
  bool has_parity = heap_has_parity(&problem->left);
  for (int i = 0; i < problem->count; i++) has_parity |= heap_has_parity(problem->choices[i].right);
  if (has_parity) return try_models(taking, problem);
  Budget budget = {PROVER_STEPS};
  Decision decision =
      decide_entailment(taking->arena, &problem->left, problem->choices, problem->count, &budget);
  budget_spend(taking->taker->executor->budget, PROVER_STEPS - budget.steps);
  if (decision.kind == DECISION_VALID) {
    vec_each (frame, &decision.frames) add_frame(taking, problem, *frame);
    return true;
  }
  if (try_models(taking, problem)) return true;
  if (decision.kind == DECISION_INVALID)
    refute(taking, problem, with_variables_for_numbers(taking->arena, decision.countermodel));
  return decision.kind == DECISION_INVALID;
}

// The value of a term of a choice, if the state determines it.
static Term known_value(const Problem *problem, const Heap *choice, Term term) {
  const Value *values = problem->left.slots.items + problem->left.slots.count - problem->known;
  for (int i = 0; i < problem->known; i++)
    if (choice->slots.items[i].term == term) return values[i].term;
  return term == TERM_ZERO ? term : TERM_NONE;
}

// Splits on whether an instance is empty, or on where a segment that is wanted ends.
static bool split_further(Taking *taking, const Problem *problem, Case from) {
  const Heap *heap = &from.state->heap;
  if (split_on_fact(taking, from, heap_open_emptiness(heap))) return true;
  for (int i = 0; i < problem->count; i++) {
    const Heap *choice = problem->choices[i].right;
    vec_each (wanted, &choice->instances) {
      Term end = known_value(problem, choice, wanted->hole.arguments[0]);
      vec_each (chunk, &heap->chunks)
        if (end && end != chunk->address && !heap_implies(heap, term_ne(end, chunk->address)))
          return split_on_fact(taking, from, term_eq(end, chunk->address));
    }
  }
  return heap->instances.count && unfold(taking, from, (Split){0, false});
}

static bool try_fully(Taking *taking, const Problem *problem) {
  Case from = problem->from;
  from.is_searched = true;
  if (!problem->from.is_searched && try_prover(taking, problem)) return true;
  return split_further(taking, problem, from) ||
         (problem->from.is_searched && try_prover(taking, problem));
}

static void take_in_case(Taking *taking, Case from) {
  Goal goal = assertion_goal(taking->taker->executor, from.state, taking->assertion);
  if (budget_exhausted(taking->taker->executor->budget)) return;
  if (split_on_fact(taking, from, goal.open_case)) return;
  Problem problem = {from, from.state->heap,
                     arena_array(taking->arena, Entailment, goal.choices.count), goal.choices.count,
                     goal.known.count};
  vec_unshare(taking->arena, &problem.left.slots);
  vec_each (value, &goal.known)
    vec_push(taking->arena, &problem.left.slots, (Value){*value, false});
  for (int i = 0; i < problem.count; i++)
    problem.choices[i] =
        (Entailment){&problem.left, &goal.choices.items[i], problem.known, taking->leftover};
  if (!try_quickly(taking, &problem) &&
      (taking->taker->effort != EFFORT_FULL || !try_fully(taking, &problem)))
    taking->result.verdict = VERDICT_UNKNOWN;
}

Taken take_assertion(const Taker *taker, const State *state, const Assertion *assertion,
                     Leftover leftover, States *frames) {
  Executor *executor = taker->executor;
  Taking taking = {taker,    executor->arena, assertion,
                   leftover, frames,          .result.verdict = VERDICT_PROVED};
  budget_spend(executor->budget, state_weight(state));
  vec_push(taking.arena, &taking.cases, (Case){.state = state_copy(taking.arena, state)});
  // The cases after an unknown one may still lead to a refutation.
  int patience = taker->effort == EFFORT_FULL ? MOST_CASES_PAST_UNKNOWN : 0;
  while (taking.cases.count && !budget_exhausted(executor->budget) &&
         (taking.result.verdict == VERDICT_PROVED ||
          (taking.result.verdict == VERDICT_UNKNOWN && patience-- > 0)))
    take_in_case(&taking, taking.cases.items[--taking.cases.count]);
  if (budget_exhausted(executor->budget)) taking.result.verdict = VERDICT_UNKNOWN;
  return taking.result;
}
