#include "heap/elements.h"

#include "heap/contents.h"
#include "heap/facts.h"

Instance elements_between(const Predicate *array, Term from, Term to) {
  return (Instance){{array, .arguments = {from, to}}, .size = TERM_ZERO};
}

Instance elements_one(const Predicate *array, Term address) {
  return elements_between(array, address, term_plus(address, array->stride));
}

Cell elements_slot(const Predicate *array, const Chunk *chunk, Term address) {
  return (Cell){term_subtract(address, chunk->address), .type = array->slot};
}

Term elements_end(const Instance *instance) {
  const Predicate *array = instance->head.predicate;
  return term_plus(instance->head.arguments[1], scalar_bytes(array->slot, 0) - array->stride);
}

bool elements_are_aligned(const Predicate *array, Term a, Term b) {
  Num rest;
  return term_residue(term_subtract(a, b), num(array->stride), &rest) && num_is(rest, 0);
}

SlotContact elements_contact(const Instance *instance, Term from, Term length, Term *covered) {
  const Predicate *array = instance->head.predicate;
  Num to_next;
  if (term_le(length, term_int(array->stride)) != TERM_TRUE ||
      !term_residue(term_subtract(instance->head.arguments[0], from), num(array->stride), &to_next))
    return SLOTS_UNCLEAR;
  int64_t start = num_int64(to_next), end = start + scalar_bytes(array->slot, 0);
  if (end > array->stride) return SLOTS_UNCLEAR; // the range starts inside the slot before
  if (term_le(length, term_int(start)) == TERM_TRUE) return SLOTS_MISSED;
  *covered = term_plus(from, start);
  return term_le(term_int(end), length) == TERM_TRUE ? SLOTS_ONE_COVERED : SLOTS_UNCLEAR;
}

bool elements_avoid(const Heap *heap, const Instance *instance, Term from, Term length) {
  return elements_contact(instance, from, length, &(Term){0}) == SLOTS_MISSED ||
         heap_implies(heap, term_le(term_add(from, length), instance->head.arguments[0])) ||
         heap_implies(heap, term_le(elements_end(instance), from));
}

bool elements_own_nothing(const Heap *heap, const Instance *instance) {
  Term from = instance->head.arguments[0], to = instance->head.arguments[1];
  if (term_root(from) != term_root(to)) return false;
  if (heap_implies(heap, term_le(to, from))) return true;
  const Chunk *chunk = heap_chunk_at(heap, term_root(from));
  const Heap *first_rule = instance->head.predicate->element->rules.items;
  return chunk && heap_is_empty(first_rule) && first_rule->facts.count == 0 &&
         first_rule->slots.items[0].term == TERM_ZERO &&
         chunk_is_zero(&heap->facts, chunk, term_subtract(from, chunk->address),
                       term_subtract(elements_end(instance), chunk->address));
}

bool elements_have_chunks(const Heap *heap) {
  vec_each (instance, &heap->instances)
    if (instance_is_array(instance) && !heap_chunk_at(heap, instance_root(instance))) return false;
  return true;
}
