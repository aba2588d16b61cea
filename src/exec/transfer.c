#include "exec/transfer.h"

#include "heap/facts.h"
#include "heap/unfold.h"
#include "ir/evaluate.h"
#include "ir/flow.h"

enum { MOST_OPTIONAL_SPLITS = 5, MOST_COARSE_SPLITS = 2 };

void transfer_emit(const Transfer *t) { vec_push(t->arena, &t->executor->successors, t->state); }

Transfer transfer_fork(const Transfer *t) {
  budget_spend(t->executor->budget, state_weight(t->state));
  Transfer fork = *t;
  fork.state = state_copy(t->arena, t->state);
  fork.heap = &fork.state->heap;
  return fork;
}

void transfer_jump(const Transfer *t, int target) {
  Frame *frame = state_frame(t->state);
  t->state->went_round |=
      flow_goes_round_for_ever(t->instruction, &frame->function->code.items[target]);
  frame->pc = target;
  t->state->has_moved = true;
  transfer_emit(t);
}

// A new block is taken to have the type of the first struct pointer that holds it.
static void hint_layout(const Transfer *t, Term pointer, const Layout *layout) {
  Chunk *newest = vec_last(&t->heap->chunks);
  if (newest->address == pointer && !newest->layout && layout && layout->kind == LAYOUT_STRUCT)
    newest->layout = layout;
}

void transfer_finish(const Transfer *t, Value result) {
  int index = t->instruction->result;
  if (index != NO_REGISTER) {
    *state_register(t->state, index) = result;
    if (t->heap->chunks.count)
      hint_layout(t, result.term,
                  state_frame(t->state)->function->registers.items[index].layout->target);
  }
  transfer_jump(t, state_frame(t->state)->pc + 1);
}

static void stop(const Transfer *t, Progress status, Obstacle obstacle) {
  t->state->status = status;
  t->state->obstacle = obstacle;
  if (!obstacle.subject) t->state->obstacle.subject = t->instruction->text;
  transfer_emit(t);
}

bool transfer_stuck(const Transfer *t, Obstacle obstacle) {
  stop(t, STATE_STUCK, obstacle);
  return false;
}

static bool is_watched(const Transfer *t, Property property) {
  return properties_have(t->executor->watched, property);
}

bool transfer_fault(const Transfer *t, Property property, const char *reason) {
  if (is_watched(t, property)) stop(t, STATE_FAULTED, (Obstacle){property, .reason = reason});
  // What leaked before the fault has leaked all the same.
  else if (is_watched(t, PROPERTY_LEAKS)) stop(t, STATE_HALTED, (Obstacle){0});
  return false;
}

void transfer_may_fault(const Transfer *t, Property property, const char *reason) {
  if (!is_watched(t, property)) return;
  Transfer fork = transfer_fork(t);
  transfer_fault(&fork, property, reason);
}

static void fail_for_want_of(const Transfer *t, Term fact, Progress status, Property property,
                             const char *reason) {
  Transfer fork = transfer_fork(t);
  if (fact != TERM_FALSE) vec_push(t->arena, &fork.heap->facts, term_not(fact));
  stop(&fork, status, (Obstacle){property, reason, .need = NEED_FACT, .fact = fact});
}

void transfer_may_fault_unless(const Transfer *t, Term fact, Property property,
                               const char *reason) {
  if (is_watched(t, property) && !heap_implies(t->heap, fact))
    fail_for_want_of(t, fact, STATE_FAULTED, property, reason);
}

bool transfer_require(const Transfer *t, Term fact, Property property, const char *reason,
                      bool is_fault) {
  if (heap_implies(t->heap, fact)) return true;
  if (!is_fault || is_watched(t, property))
    fail_for_want_of(t, fact, is_fault ? STATE_FAULTED : STATE_STUCK, property, reason);
  if (heap_assume(t->arena, t->heap, fact)) return true;
  return is_fault && !is_watched(t, property) && transfer_fault(t, property, reason);
}

bool transfer_decide(const Transfer *t, Term fact) {
  if (heap_implies(t->heap, fact)) return true;
  if (heap_implies(t->heap, term_not(fact))) return false;
  t->state->splits++;
  Transfer fork = transfer_fork(t);
  vec_push(t->arena, &fork.heap->facts, term_not(fact));
  transfer_emit(&fork);
  vec_push(t->arena, &t->heap->facts, fact);
  return true;
}

bool transfer_can_split(const Transfer *t) {
  return t->state->splits < (t->executor->is_coarse ? MOST_COARSE_SPLITS : MOST_OPTIONAL_SPLITS);
}

bool transfer_expose(const Transfer *t, Term pointer) {
  Split split;
  if (!heap_find_split(t->heap, term_root(pointer), &split)) return true;
  Heaps cases = {0};
  heap_unfold(t->arena, t->heap, split, &cases);
  *t->heap = (Heap){0};
  vec_each (each, &cases) {
    Transfer fork = transfer_fork(t);
    *fork.heap = *each;
    budget_spend(t->executor->budget, 2 * state_weight(fork.state));
    transfer_emit(&fork);
  }
  return false;
}

Term transfer_fresh(const Transfer *t, Scalar type) {
  Term value = term_fresh(type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER);
  heap_assume_range(t->arena, t->heap, value, type);
  return value;
}

void transfer_record(const Transfer *t, Term value, Term address) {
  if (!t->executor->keeps_trail) return;
  Trail entry = {t->instruction, value, address, t->state->trail};
  t->state->trail = arena_copy(t->arena, &entry, sizeof entry);
}

static Num scripted_choice(const Transfer *t) {
  const Input *script = t->executor->script;
  for (int i = 0; i < script->choices.count; i++) {
    const Choices *choices = &script->choices.items[i];
    if (choices->site != t->instruction || choices->values.count == 0) continue;
    int *next = &t->state->chosen.items[i];
    Num value = choices->values.items[*next];
    *next += *next < choices->values.count - 1;
    return value;
  }
  return num(0);
}

Term transfer_choose(const Transfer *t, Scalar type) {
  if (t->executor->script) {
    Num value = scripted_choice(t);
    return term_number(type.kind == SCALAR_BOOL ? num_and(value, num(1)) : ir_wrap(type, value));
  }
  Term value = transfer_fresh(t, type);
  if (type.kind == SCALAR_BOOL) vec_push(t->arena, &t->heap->facts, term_le(value, term_int(1)));
  transfer_record(t, value, TERM_NONE);
  return value;
}
