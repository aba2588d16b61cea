#include "kernel/derivation.h"

#include "heap/contents.h"
#include "heap/elements.h"
#include "heap/facts.h"
#include "kernel/conversion.h"

enum { DEEPEST_CASE_ANALYSIS = 4 };

static bool equal(const Heap *heap, Term a, Term b) {
  return a == b || heap_implies(heap, term_eq(a, b));
}

static bool calls_equal(const Heap *heap, const Call *a, const Call *b) {
  if (a->predicate != b->predicate) return false;
  for (int i = 0; a->predicate && i < a->predicate->arity; i++)
    if (!equal(heap, a->arguments[i], b->arguments[i])) return false;
  return true;
}

static bool is_well_sorted(const TermMap *substitution) {
  for (int i = 0; i < substitution->capacity; i++) {
    TermPair pair = substitution->pairs[i];
    if (!pair.key) continue;
    if (!pair.value || term_is_rigid(pair.key) || term_kind(pair.value) != TERM_SUM) return false;
    Term root = term_root(pair.value);
    if (root && (!term_root(pair.key) || term_root(term_subtract(pair.value, root)))) return false;
  }
  return true;
}

// `whole` is the heap before any step, which is what facts are drawn from.
typedef struct {
  const Heap *whole;
  Heap rest;
} Taking;

static bool take_instance(Taking *taking, const Instance *wanted) {
  for (int i = taking->rest.instances.count - 1; i >= 0; i--) {
    const Instance *instance = &taking->rest.instances.items[i];
    if (calls_equal(taking->whole, &instance->head, &wanted->head) &&
        calls_equal(taking->whole, &instance->hole, &wanted->hole) &&
        equal(taking->whole, instance->size, wanted->size)) {
      vec_remove(&taking->rest.instances, i);
      return true;
    }
  }
  return false;
}

static bool take_chunk(Taking *taking, const Chunk *wanted) {
  for (int i = 0; i < taking->rest.chunks.count; i++) {
    const Chunk *chunk = &taking->rest.chunks.items[i];
    if (term_root(chunk->address) == term_root(wanted->address) &&
        chunk->storage == wanted->storage &&
        equal(taking->whole, chunk->address, wanted->address) &&
        equal(taking->whole, chunk->size, wanted->size) &&
        chunk_implies(taking->whole, chunk, wanted)) {
      vec_remove(&taking->rest.chunks, i);
      return true;
    }
  }
  return false;
}

static bool take_heap(Taking *taking, const Heap *wanted) {
  vec_each (fact, &wanted->facts)
    if (!heap_implies(taking->whole, *fact)) return false;
  vec_each (chunk, &wanted->chunks)
    if (!take_chunk(taking, chunk)) return false;
  vec_each (instance, &wanted->instances)
    if (!take_instance(taking, instance)) return false;
  return true;
}

static bool instantiate(Arena *arena, const Heap *pattern, const TermMap *substitution,
                        Heap *copy) {
  if (!is_well_sorted(substitution)) return false;
  *copy = heap_copy(arena, pattern);
  heap_substitute(copy, substitution);
  return true;
}

static bool check_fold(Arena *arena, Taking *taking, const Step *step, Instance *made) {
  const Predicate *predicate = step->first.head.predicate;
  Heap body;
  if (step->rule < 0 || step->rule >= predicate->rules.count ||
      !instantiate(arena, &predicate->rules.items[step->rule], &step->substitution, &body))
    return false;
  *made = (Instance){.head.predicate = predicate, .size = rule_size(&body)};
  for (int i = 0; i < predicate->arity; i++) made->head.arguments[i] = body.slots.items[i].term;
  if (step->open_call >= 0) {
    if (step->open_call >= body.instances.count) return false;
    Call *hole = &body.instances.items[step->open_call].hole;
    if (hole->predicate || instance_is_array(&body.instances.items[step->open_call])) return false;
    made->hole = *hole = step->first.hole;
  }
  return take_heap(taking, &body);
}

static bool check_element(Taking *taking, const Step *step, Instance *made) {
  const Predicate *array = step->first.head.predicate;
  Term address = step->first.head.arguments[0];
  const Chunk *chunk = heap_chunk_at(taking->whole, term_root(address));
  if (!chunk || step->second.head.predicate != array->element || step->second.hole.predicate)
    return false;
  Cell slot = elements_slot(array, chunk, address);
  Value held = chunk_peek(&taking->whole->facts, chunk, &slot);
  *made = elements_one(array, address);
  if (elements_are_counted(array)) made->size = step->second.size;
  return held.term && !held.undefined &&
         equal(taking->whole, held.term, step->second.head.arguments[0]) &&
         take_instance(taking, &step->second);
}

static bool check_join(Taking *taking, const Instance *first, const Instance *second,
                       Instance *made) {
  const Predicate *array = first->head.predicate;
  const Term *a = first->head.arguments, *b = second->head.arguments;
  *made = elements_between(array, a[0], b[1]);
  made->size = term_add(first->size, second->size);
  return second->head.predicate == array && equal(taking->whole, a[1], b[0]) &&
         elements_are_aligned(array, a[0], a[1]) &&
         heap_implies(taking->whole, term_le(a[0], a[1])) &&
         heap_implies(taking->whole, term_le(b[0], b[1])) && take_instance(taking, second) &&
         take_instance(taking, first);
}

static bool check_step(Arena *arena, Taking *taking, const Step *step, Instance *made) {
  const Instance *first = &step->first, *second = &step->second;
  if (instance_is_array(first) != (step->kind >= STEP_NO_ELEMENTS)) return false;
  switch (step->kind) {
  case STEP_NO_ELEMENTS:
    *made = (Instance){.head = first->head, .size = TERM_ZERO};
    return elements_own_nothing(taking->whole, made);
  case STEP_ELEMENT: return check_element(taking, step, made);
  case STEP_JOIN_ELEMENTS: return check_join(taking, first, second, made);
  case STEP_EMPTY: *made = (Instance){first->head, first->head, TERM_ZERO}; return true;
  case STEP_APPEND:
    *made = (Instance){first->head, second->hole, term_add(first->size, second->size)};
    return calls_equal(taking->whole, &first->hole, &second->head) &&
           take_instance(taking, second) && take_instance(taking, first);
  default: return check_fold(arena, taking, step, made);
  }
}

static bool slots_match(const Entailment *entailment, const Heap *right) {
  const Heap *left = entailment->left;
  int count = entailment->slot_count;
  if (count > left->slots.count || count > right->slots.count) return false;
  for (int i = 0; i < count; i++) {
    Value found = left->slots.items[left->slots.count - count + i], wanted = right->slots.items[i];
    if (wanted.term && (!found.term || (found.undefined && !wanted.undefined) ||
                        !equal(left, found.term, wanted.term)))
      return false;
  }
  return true;
}

static bool owns_heap(const Heap *heap) {
  vec_each (chunk, &heap->chunks)
    if (chunk->storage == STORAGE_HEAP) return true;
  vec_each (instance, &heap->instances)
    if (instance->head.predicate->owns_heap) return true;
  return false;
}

bool derivation_check(Arena *arena, const Entailment *entailment, const Derivation *derivation,
                      Heap *frame) {
  Taking taking = {entailment->left, heap_copy(arena, entailment->left)};
  vec_each (step, &derivation->steps) {
    Instance made;
    if (!check_step(arena, &taking, step, &made)) return false;
    vec_push(arena, &taking.rest.instances, made);
  }
  Heap right;
  if (!instantiate(arena, entailment->right, &derivation->substitution, &right) ||
      !slots_match(entailment, &right) || !take_heap(&taking, &right))
    return false;
  *frame = taking.rest;
  if (entailment->leftover == LEFTOVER_NONE) return heap_is_empty(frame);
  return entailment->leftover == LEFTOVER_ANY || !owns_heap(frame);
}

static bool cover(Arena *arena, const Advisor *advisor, const Heap *heap, Entailment *choices,
                  int count, int depth, Matches *matches) {
  for (int i = 0; i < count; i++) choices[i].left = heap;
  Advice advice = advisor->advise(advisor->context, arena, choices, count);
  if (advice.kind == ADVICE_MATCH) {
    Match match = {advice.choice, advice.derivation.substitution, {.bindings = NULL}};
    if (advice.choice < 0 || advice.choice >= count ||
        !derivation_check(arena, &choices[advice.choice], &advice.derivation, &match.frame))
      return false;
    vec_push(arena, matches, match);
    return true;
  }
  if (advice.kind != ADVICE_SPLIT || depth == DEEPEST_CASE_ANALYSIS) return false;
  Heaps cases = {0};
  heap_unfold(arena, heap, advice.split, &cases);
  vec_each (each, &cases)
    if (!cover(arena, advisor, each, choices, count, depth + 1, matches)) return false;
  return true;
}

bool derivation_cover(Arena *arena, const Advisor *advisor, const Heap *heap, Entailment *choices,
                      int count, Matches *matches) {
  int known = matches->count;
  if (cover(arena, advisor, heap, choices, count, 0, matches)) return true;
  for (int i = 0; i < count; i++) {
    Heap *converted = arena_copy(arena, heap, sizeof *heap);
    matches->count = known;
    if (heap_convert(arena, converted, choices[i].right) &&
        cover(arena, advisor, converted, choices, count, 0, matches))
      return true;
  }
  return false;
}
