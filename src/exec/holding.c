#include "exec/holding.h"

#include "heap/facts.h"
#include "ir/flow.h"
#include "ir/pairs.h"

static Value *object_slot(const Transfer *t, int place) {
  const Frame *first = t->state->frames.items;
  return &t->heap->slots.items[first->base + first->function->registers.count +
                               machine_locals(t->machine, first->function)->count + place];
}

// NULL if nothing is held.
static const Pairing *first_held(const Transfer *t) {
  const uint8_t *held = t->state->frames.items[0].held;
  for (int place = 0; place < MOST_HELD; place++)
    if (held[place]) return &t->machine->program->pairs.items[held[place] - 1];
  return NULL;
}

static bool is_same(const Transfer *t, int place, Term object) {
  Term known = object_slot(t, place)->term;
  return known && heap_implies(t->heap, term_eq(known, object));
}

static bool give_up(const Transfer *t, const char *reason, const Function *callee) {
  return transfer_stuck(t, (Obstacle){PROPERTY_CONTRACTS, reason, .subject = callee->name});
}

static bool acquire(const Transfer *t, const Function *callee, Term object) {
  const Function *caller = state_frame(t->state)->function;
  if (pairs_call_may_fail(t->machine->program, caller, t->instruction, callee))
    return give_up(t, "the result of %s() is read, and which results acquire is not known", callee);
  uint8_t *held = t->state->frames.items[0].held;
  for (int place = 0; place < MOST_HELD; place++)
    if (held[place] == callee->acquires && is_same(t, place, object)) return true;
  for (int place = 0; place < MOST_HELD; place++) {
    if (held[place]) continue;
    held[place] = callee->acquires;
    // Being undefined, the slot keeps no block from leaking.
    *object_slot(t, place) = (Value){object, true};
    return true;
  }
  return give_up(t, "this call of %s() may hold more objects at once than can be followed", callee);
}

static bool release(const Transfer *t, const Function *callee, Term object) {
  uint8_t *held = t->state->frames.items[0].held;
  for (int place = 0; place < MOST_HELD; place++) {
    if (held[place] != callee->releases) continue;
    Value *slot = object_slot(t, place);
    if (is_same(t, place, object)) {
      held[place] = 0;
      *slot = (Value){TERM_NONE, false};
      t->state->released |= 1U << place;
    } else if (t->executor->script &&
               !(slot->term && heap_implies(t->heap, term_ne(slot->term, object)))) {
      return give_up(t, "what %s() releases is not known", callee);
    }
  }
  return true;
}

bool holding_note_call(const Transfer *t, const Function *callee) {
  const Program *program = t->machine->program;
  if (!program->pairs.count || t->executor->is_permissive) return true;
  if (t->executor->script && first_held(t) && flow_is_recursive(program, callee))
    return give_up(t, "what %s() releases is not known", callee);
  const Pairing *pair = pair_of(program, callee);
  if (!pair) return true;
  Term object = pair->has_object && t->instruction->arguments.count
                    ? transfer_operand(t, t->instruction->arguments.items).term
                    : TERM_ZERO;
  return (callee->acquires ? acquire : release)(t, callee, object);
}

bool holding_allows_return(const Transfer *t) {
  const Pairing *pair = t->state->frames.count == 1 ? first_held(t) : NULL;
  const Function *function = state_frame(t->state)->function;
  // A contract could not tell the caller what it now holds.
  if (!pair || (function->may_return_holding && !t->state->is_whole_program &&
                !flow_is_recursive(t->machine->program, function)))
    return true;
  t->state->status = STATE_FAULTED;
  t->state->obstacle =
      (Obstacle){PROPERTY_CONTRACTS, "this may return with something that %s() has not released",
                 .subject = pair->release};
  transfer_emit(t);
  return false;
}
