#include "heap/elements.h"

#include "heap/contents.h"
#include "heap/facts.h"

Instance elements_between(const Predicate *element, Term from, Term to) {
  return (Instance){{element->array, .arguments = {from, to}}, .size = TERM_ZERO};
}

Cell elements_slot(const Predicate *array, const Chunk *chunk, Term address) {
  return (Cell){term_subtract(address, chunk->address), .type = array->slot};
}

bool elements_are_aligned(const Predicate *array, Term a, Term b) {
  const TermNode *distance = term_node(term_subtract(a, b));
  Num width = num(scalar_bytes(array->slot, 0));
  for (int i = 0; i < distance->count; i++)
    if (num_sign(num_remainder(distance->monomials[i].coefficient, width))) return false;
  return !distance->root && !num_sign(num_remainder(distance->constant, width));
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
                       term_subtract(to, chunk->address));
}

bool elements_have_chunks(const Heap *heap) {
  vec_each (instance, &heap->instances)
    if (instance_is_array(instance) && !heap_chunk_at(heap, instance_root(instance))) return false;
  return true;
}
