#include "kernel/conversion.h"

#include "kernel/decide.h"

enum { MOST_READINGS = 9, STEPS_PER_LEMMA = 3000 };

// The root stays. Each other argument is, by a digit of `reading`, null or one of the old ones.
// False if there are fewer readings than that.
static bool read_call(Call *call, const Predicate *target, int reading) {
  Call old = *call;
  *call = (Call){target, .arguments = {old.arguments[0]}};
  for (int i = 1; i < target->arity; i++, reading /= old.predicate->arity) {
    int source = (reading + i) % old.predicate->arity;
    call->arguments[i] = source ? old.arguments[source] : TERM_ZERO;
  }
  return reading == 0;
}

static bool read_instance(Instance *instance, const Predicate *target, int reading) {
  return read_call(&instance->head, target, reading) &&
         (!instance->hole.predicate || read_call(&instance->hole, target, reading));
}

static void generalise_term(void *slots, Term *term) {
  Heap *owner = slots;
  *term = term_fresh(term_root(*term) || term_is_constant(*term) ? SORT_POINTER : SORT_INTEGER);
  owner->slots.items[owner->slots.count++] = (Value){*term, false};
}

// Whether the reading is right for all arguments and sizes.
static bool is_lemma(Instance general, const Predicate *target, int reading) {
  Value slots[2 * MAX_ARITY + 1];
  Heap left = {.slots.items = slots, .instances = {&general, 1, 1}};
  general.size = term_fresh(SORT_INTEGER);
  instance_visit(&general, generalise_term, &left);
  Instance converted = general;
  Heap right = left;
  right.instances.items = &converted;
  return read_instance(&converted, target, reading) &&
         decide_on_bytes(&(Entailment){&left, &right, left.slots.count, LEFTOVER_NONE},
                         &(Budget){STEPS_PER_LEMMA});
}

static bool convert(Instance *instance, const Predicate *target) {
  bool has_hole = instance->hole.predicate;
  Conversion *memo = ((Predicate *)instance->head.predicate)->conversions;
  Conversion *end = memo + REMEMBERED_CONVERSIONS;
  while (memo < end && memo->target && (memo->target != target || memo->has_hole != has_hole))
    memo++;
  if (memo == end) return false;
  if (!memo->target) *memo = (Conversion){target, has_hole, 0};
  for (; memo->reading >= 0 && memo->reading < MOST_READINGS; memo->reading++)
    if (is_lemma(*instance, target, memo->reading))
      return read_instance(instance, target, memo->reading);
  memo->reading = -1;
  return false;
}

static bool is_wanted(const Heap *wanted, const Predicate *predicate) {
  vec_each (instance, &wanted->instances)
    vec_each (member, &instance->head.predicate->family)
      if (*member == predicate) return true;
  return false;
}

static bool is_convertible(const Instance *instance) {
  const Predicate *predicate = instance->head.predicate;
  return predicate->is_recursive && !predicate->element &&
         (!instance->hole.predicate || instance->hole.predicate == predicate);
}

bool heap_convert(Arena *arena, Heap *heap, const Heap *wanted) {
  bool has_changed = false;
  for (int i = 0; i < heap->instances.count; i++) {
    Instance instance = heap->instances.items[i];
    if (!is_convertible(&instance) || is_wanted(wanted, instance.head.predicate)) continue;
    vec_each (other, &wanted->instances) {
      if (!is_convertible(other) || !convert(&instance, other->head.predicate)) continue;
      if (!has_changed) vec_unshare(arena, &heap->instances);
      heap->instances.items[i] = instance;
      has_changed = true;
      break;
    }
  }
  return has_changed;
}
