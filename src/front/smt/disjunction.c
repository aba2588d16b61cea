// Formulas in disjunctive normal form, whose disjuncts are symbolic heaps.
#include "front/smt/reader.h"

enum { MOST_DISJUNCTS = 4096, MOST_ATOMS = 20000, MOST_FACTS = 1000000 };

Disjunction disjunction_of(Reader *reader, Disjunct only) {
  return (Disjunction){arena_copy(reader->arena, &only, sizeof only), 1, 1};
}

static int disjunct_size(const Disjunct *disjunct) {
  const Heap *heap = &disjunct->heap;
  return 8 + heap->facts.count + heap->slots.count + disjunct->negated.count +
         8 * (heap->chunks.count + heap->instances.count);
}

static Disjunct disjunct_copy(Reader *reader, const Expression *place, const Disjunct *disjunct) {
  reader->work -= disjunct_size(disjunct);
  if (reader->work < 0) reader_decline(reader, place, "a formula that expands this much");
  Disjunct copy = *disjunct;
  copy.heap = heap_copy(reader->arena, &disjunct->heap);
  vec_unshare(reader->arena, &copy.negated);
  return copy;
}

Disjunction disjunction_copy(Reader *reader, const Expression *place, const Disjunction *formula) {
  Disjunction copy = {0};
  vec_each (each, formula) vec_push(reader->arena, &copy, disjunct_copy(reader, place, each));
  return copy;
}

static void conjoin(Reader *reader, const Expression *place, Disjunct *a, const Disjunct *b,
                    bool separates) {
  Arena *arena = reader->arena;
  if (separates && (a->negated.count || b->negated.count))
    reader_decline(reader, place, "negation under a separating conjunction");
  if (!separates && a->is_spatial && b->is_spatial)
    reader_decline(reader, place, "a plain conjunction of spatial formulas");
  a->is_partial |= b->is_partial || (separates && a->is_spatial != b->is_spatial);
  a->is_spatial |= b->is_spatial;
  vec_each (slot, &b->heap.slots) vec_push(arena, &a->heap.slots, *slot);
  vec_each (chunk, &b->heap.chunks) vec_push(arena, &a->heap.chunks, *chunk);
  vec_each (instance, &b->heap.instances) vec_push(arena, &a->heap.instances, *instance);
  vec_each (fact, &b->heap.facts) vec_push(arena, &a->heap.facts, *fact);
  vec_each (negated, &b->negated) vec_push(arena, &a->negated, *negated);
  if (a->heap.chunks.count + a->heap.instances.count > MOST_ATOMS ||
      a->heap.facts.count > MOST_FACTS)
    reader_decline(reader, place, "a formula of more than 20,000 atoms or 1,000,000 facts");
}

Disjunction disjunction_and(Reader *reader, const Expression *place, Disjunction a, Disjunction b,
                            bool separates) {
  if ((int64_t)a.count * b.count > MOST_DISJUNCTS)
    reader_decline(reader, place, "a formula of more than 4096 cases");
  if (b.count == 1) {
    vec_each (each, &a) conjoin(reader, place, each, b.items, separates);
    reader->work -= (int64_t)(a.count - 1) * disjunct_size(b.items);
    if (reader->work < 0) reader_decline(reader, place, "a formula that expands this much");
    return a;
  }
  Disjunction product = {0};
  vec_each (first, &a)
    vec_each (second, &b) {
      vec_push(reader->arena, &product, disjunct_copy(reader, place, first));
      conjoin(reader, place, vec_last(&product), second, separates);
    }
  return product;
}

Disjunction disjunction_or(Reader *reader, Disjunction a, Disjunction b) {
  vec_each (each, &b) vec_push(reader->arena, &a, *each);
  return a;
}

Disjunction disjunction_not(Reader *reader, const Expression *place, Disjunction formula) {
  Disjunction result = disjunction_of(reader, (Disjunct){.is_spatial = false});
  vec_each (each, &formula) {
    if (each->negated.count) reader_decline(reader, place, "nested negation of spatial formulas");
    Disjunction opposite = {0};
    if (each->is_spatial || each->heap.slots.count) {
      opposite = disjunction_of(reader, (Disjunct){.negated = {each, 1, 1}});
    } else {
      vec_each (fact, &each->heap.facts) {
        Disjunct literal = {.is_spatial = false};
        vec_push(reader->arena, &literal.heap.facts, term_not(*fact));
        vec_push(reader->arena, &opposite, literal);
      }
    }
    result = disjunction_and(reader, place, result, opposite, false);
  }
  return result;
}
