// Accesses to arrays of owned pointers; see heap/elements.h.
#include "exec/transfer.h"

#include "heap/contents.h"
#include "heap/elements.h"
#include "heap/facts.h"
#include "heap/unfold.h"

static bool lies_in(const Instance *instance, const Chunk *chunk) {
  return instance_is_array(instance) && instance_root(instance) == term_root(chunk->address);
}

static bool overlaps(const Transfer *t, const Instance *instance, Term from, Term to) {
  const Term *ends = instance->head.arguments;
  return term_root(ends[0]) != term_root(ends[1]) ||
         (!transfer_decide(t, term_le(to, ends[0])) &&
          !transfer_decide(t, term_le(ends[1], from)) &&
          !transfer_decide(t, term_le(ends[1], ends[0])));
}

// The pointers are about to be lost.
static void drop_elements(const Transfer *t, int index) {
  const Call *array = &t->heap->instances.items[index].head;
  if (array->predicate->owns_heap)
    transfer_may_fault_unless(t, term_le(array->arguments[1], array->arguments[0]), PROPERTY_LEAKS,
                              "the blocks that this array points to may be lost here");
  vec_remove(&t->heap->instances, index);
}

// Takes one slot out of the instance, and has the instruction tried again.
static void take_element(const Transfer *t, int index, Chunk *chunk, Term address) {
  Instance whole = t->heap->instances.items[index];
  const Predicate *array = whole.head.predicate;
  Cell slot = elements_slot(array, chunk, address);
  Term known = chunk_peek(&t->heap->facts, chunk, &slot).term;
  slot.value.term = known ? known : term_fresh(SORT_POINTER);
  chunk_store(t->arena, &t->heap->facts, chunk, &slot);
  Instance before = elements_between(array, whole.head.arguments[0], address),
           after =
               elements_between(array, term_plus(address, array->stride), whole.head.arguments[1]);
  Term size = term_fresh(SORT_INTEGER);
  if (elements_are_counted(array)) {
    before.size = term_fresh(SORT_INTEGER);
    after.size = term_subtract(whole.size, term_add(before.size, size));
    vec_push(t->arena, &t->heap->facts, term_le(TERM_ZERO, before.size));
    vec_push(t->arena, &t->heap->facts, term_le(TERM_ZERO, after.size));
  }
  t->heap->instances.items[index] = before;
  vec_push(t->arena, &t->heap->instances, after);
  Heap element = {0};
  Instance taken = {{array->element, .arguments = {term_fresh(SORT_POINTER)}},
                    .size = term_fresh(SORT_INTEGER)};
  vec_push(t->arena, &element.slots, (Value){taken.head.arguments[0], false});
  vec_push(t->arena, &element.slots, (Value){taken.size, false});
  vec_push(t->arena, &element.instances, taken);
  if (heap_conjoin(t->arena, t->heap, &element, (Term[]){slot.value.term, size}, 2))
    transfer_emit(t);
}

bool transfer_free_slots(const Transfer *t, Chunk *chunk, Term from, Term length, bool writes) {
  for (int i = t->heap->instances.count - 1; i >= 0; i--) {
    const Instance *instance = &t->heap->instances.items[i];
    if (!lies_in(instance, chunk)) continue;
    const Predicate *array = instance->head.predicate;
    Term slot;
    SlotContact contact = elements_contact(instance, from, length, &slot);
    bool is_one_slot = contact == SLOTS_ONE_COVERED &&
                       elements_are_aligned(array, slot, instance->head.arguments[1]);
    if (contact == SLOTS_MISSED || (!is_one_slot && !writes) ||
        !(is_one_slot ? overlaps(t, instance, slot, term_plus(slot, array->stride))
                      : overlaps(t, instance, from, term_add(from, length))))
      continue;
    if (is_one_slot) {
      take_element(t, i, chunk, slot);
      return false;
    }
    drop_elements(t, i);
  }
  return true;
}

void transfer_move_elements(const Transfer *t, const Chunk *source, Term from, Term to,
                            Term length) {
  vec_each (instance, &t->heap->instances) {
    Term *ends = instance->head.arguments;
    if (!lies_in(instance, source) || term_root(to) == term_root(from) ||
        !heap_implies(t->heap, term_le(from, ends[0])) ||
        !heap_implies(t->heap, term_le(elements_end(instance), term_add(from, length))))
      continue;
    for (int i = 0; i < 2; i++) ends[i] = term_add(to, term_subtract(ends[i], from));
  }
}

void transfer_end_elements(const Transfer *t, const Chunk *chunk) {
  for (int i = t->heap->instances.count - 1; i >= 0; i--) {
    if (!lies_in(&t->heap->instances.items[i], chunk)) continue;
    if (elements_own_nothing(t->heap, &t->heap->instances.items[i]))
      vec_remove(&t->heap->instances, i);
    else drop_elements(t, i);
  }
}
