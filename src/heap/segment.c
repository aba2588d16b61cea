#include "heap/segment.h"

#include "heap/facts.h"

enum { LONGEST_RUN_OF_EMPTY_SEGMENTS = 8 };

static bool is_used(const Heap *rule, Term variable, int times) {
  return term_is_variable(variable) && heap_count_uses(rule, variable) == times;
}

// The only rule, if it has one node and one call of the same predicate.
static const Heap *chain_rule(const Predicate *predicate) {
  const Heap *rule = predicate->rules.items;
  bool is_chain = predicate->rules.count == 1 && rule->chunks.count == 1 &&
                  rule->chunks.items[0].address == rule->slots.items[0].term &&
                  rule->instances.count == 1 && !rule->instances.items[0].hole.predicate &&
                  rule->instances.items[0].head.predicate == predicate;
  return is_chain ? rule : NULL;
}

bool predicate_is_fence(const Predicate *predicate, int argument) {
  const Heap *rule = chain_rule(predicate);
  if (!rule) return false;
  Term fence = rule->slots.items[argument].term;
  return rule->instances.items[0].head.arguments[argument] == fence && is_used(rule, fence, 3) &&
         terms_contain(&rule->facts, term_ne(rule->slots.items[0].term, fence));
}

bool segment_avoids(const Instance *instance, Term pointer) {
  for (int i = 1; pointer && i < instance->head.predicate->arity; i++)
    if (instance->head.arguments[i] == pointer && predicate_is_fence(instance->head.predicate, i))
      return true;
  return false;
}

void segment_set_fence(Instance *instance, int argument, Term pointer) {
  instance->head.arguments[argument] = pointer;
  if (instance->hole.predicate) instance->hole.arguments[argument] = pointer;
}

// Whether the instance certainly has a node, at its root and at its far end if it has one.
static bool has_nodes(const Heap *heap, const Instance *instance) {
  const Call *head = &instance->head, *hole = &instance->hole;
  if (!hole->predicate) {
    vec_each (rule, &head->predicate->rules)
      if (!rule->chunks.count && (rule->slots.items[0].term != TERM_ZERO ||
                                  !heap_implies(heap, term_ne(head->arguments[0], TERM_ZERO))))
        return false;
    return true;
  }
  for (int i = 0; i < head->predicate->arity; i++)
    if (heap_implies(heap, term_ne(head->arguments[i], hole->arguments[i]))) return true;
  return false;
}

// What a pointer to one end of an instance equals if the instance is empty; TERM_NONE if the
// pointer is at neither end or nothing is known.
static Term value_if_empty(const Instance *instance, Term pointer) {
  const Predicate *predicate = instance->head.predicate;
  if (instance->hole.predicate == predicate) {
    if (pointer == instance->head.arguments[0]) return instance->hole.arguments[0];
    return pointer == instance_last(instance) ? instance->head.arguments[predicate->back]
                                              : TERM_NONE;
  }
  if (instance->hole.predicate || pointer != instance->head.arguments[0]) return TERM_NONE;
  vec_each (rule, &predicate->rules)
    if (!rule->chunks.count && rule->slots.items[0].term != TERM_ZERO) return TERM_NONE;
  return TERM_ZERO;
}

static bool is_outside(const Heap *heap, Term pointer, const Instance *instance, Term address,
                       int steps) {
  if (pointer == TERM_ZERO) return true;
  if (instance ? heap_chunk_at(heap, pointer) || segment_avoids(instance, pointer)
               : heap_implies(heap, term_ne(pointer, address)))
    return true;
  vec_each (other, &heap->instances) {
    Term value = other == instance || !steps ? TERM_NONE : value_if_empty(other, pointer);
    if (value && (has_nodes(heap, other) || is_outside(heap, value, instance, address, steps - 1)))
      return true;
  }
  return false;
}

bool heap_keeps_outside(const Heap *heap, Term pointer, const Instance *instance, Term address) {
  return is_outside(heap, pointer, instance, address, LONGEST_RUN_OF_EMPTY_SEGMENTS);
}

// Whether `node` is certainly allocated, in an atom that `other` is outside.
static bool is_node_apart_from(const Heap *heap, Term node, Term other) {
  if (heap_chunk_at(heap, node)) return heap_keeps_outside(heap, other, NULL, node);
  vec_each (instance, &heap->instances)
    if (value_if_empty(instance, node) && has_nodes(heap, instance))
      return heap_keeps_outside(heap, other, instance, TERM_NONE);
  return false;
}

bool heap_keeps_apart(const Heap *heap, Term a, Term b) {
  return a != b && (heap_implies(heap, term_ne(a, b)) || is_node_apart_from(heap, a, b) ||
                    is_node_apart_from(heap, b, a));
}

Term heap_open_emptiness(const Heap *heap) {
  vec_each (instance, &heap->instances) {
    Term root = instance->head.arguments[0], end = value_if_empty(instance, root);
    if (end && end != root && !heap_implies(heap, term_ne(root, end))) return term_eq(root, end);
  }
  return TERM_NONE;
}

// The rule is the same with the two neighbours of its node exchanged.
static bool is_symmetric(const Predicate *predicate) {
  const Heap *rule = chain_rule(predicate);
  if (!rule || !predicate->back) return false;
  for (int i = 1; i < predicate->arity; i++)
    if (i != predicate->back && !predicate_is_fence(predicate, i)) return false;
  Term previous = rule->slots.items[predicate->back].term;
  Term next = rule->instances.items[0].head.arguments[0];
  vec_each (fact, &rule->facts)
    if (term_kind(*fact) == TERM_PARITY && num_is(term_coefficient(*fact, previous), 1) &&
        num_is(term_coefficient(*fact, next), 1))
      return is_used(rule, previous, 2) && is_used(rule, next, 2);
  return false;
}

bool segment_reverse(Instance *instance) {
  const Predicate *predicate = instance->head.predicate;
  if (instance->hole.predicate != predicate || !is_symmetric(predicate)) return false;
  Instance old = *instance;
  instance->head.arguments[0] = old.hole.arguments[predicate->back];
  instance->head.arguments[predicate->back] = old.hole.arguments[0];
  instance->hole.arguments[0] = old.head.arguments[predicate->back];
  instance->hole.arguments[predicate->back] = old.head.arguments[0];
  return true;
}
