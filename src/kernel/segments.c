// A first derivation, with every fence at 0, is only a guess at the existentials. With those
// fixed, each segment is then taken out alone, from a heap whose fences were moved to its own
// wherever that keeps the meaning.
#include "kernel/segments.h"

#include "heap/facts.h"
#include "heap/segment.h"
#include "kernel/derivation.h"

enum { MOST_SEGMENTS_TO_TURN = 4 };

typedef struct {
  Arena *arena;
  const Advisor *advisor;
  Heap whole;
  Subtraction *result;
} Subtracting;

static bool has_fences(const Instance *instance) {
  for (int i = 1; i < instance->head.predicate->arity; i++)
    if (predicate_is_fence(instance->head.predicate, i)) return true;
  return false;
}

static Heap without_fences(Arena *arena, const Heap *heap) {
  Heap open = *heap;
  vec_unshare(arena, &open.instances);
  vec_each (instance, &open.instances)
    for (int i = 1; i < instance->head.predicate->arity; i++)
      if (predicate_is_fence(instance->head.predicate, i))
        segment_set_fence(instance, i, TERM_ZERO);
  return open;
}

static Terms without_disequations(Arena *arena, const Terms *facts) {
  Terms others = {0};
  vec_each (fact, facts)
    if (term_kind(*fact) != TERM_DISEQUATION) vec_push(arena, &others, *fact);
  return others;
}

static bool guess_values(Subtracting *s, const Entailment *entailment, bool takes_hint,
                         TermMap *values) {
  Heap left = without_fences(s->arena, &s->whole);
  Heap right = without_fences(s->arena, entailment->right);
  right.facts = without_disequations(s->arena, &right.facts);
  Entailment open = {&left, &right, entailment->slot_count, entailment->leftover};
  Advice advice = s->advisor->advise(s->advisor->context, s->arena, &open, 1);
  if (takes_hint && advice.kind == ADVICE_SPLIT)
    *s->result = (Subtraction){.has_hint = true, .hint = advice.split};
  *values = advice.derivation.substitution;
  return advice.kind == ADVICE_MATCH;
}

// Takes atoms and facts that are in the frame's own variables, but for the sizes.
static bool take_part(Subtracting *s, Heap part) {
  Heap *frame = &s->result->frame, left = *frame;
  vec_each (instance, &part.instances) instance->size = TERM_ZERO;
  Terms variables = heap_variables(s->arena, &part);
  vec_each (variable, &variables) vec_push(s->arena, &part.slots, (Value){*variable, false});
  vec_each (instance, &part.instances) instance->size = term_fresh(SORT_INTEGER);
  left.slots = part.slots;
  Entailment entailment = {&left, &part, part.slots.count, LEFTOVER_ANY};
  Advice advice = s->advisor->advise(s->advisor->context, s->arena, &entailment, 1);
  return advice.kind == ADVICE_MATCH &&
         derivation_check(s->arena, &entailment, &advice.derivation, frame);
}

// Instances are told apart by their sizes, each of which is a variable of its own.
static const Instance *original_of(const Subtracting *s, const Instance *instance) {
  vec_each (original, &s->whole.instances)
    if (original->size == instance->size) return original;
  return NULL;
}

static bool take_segment(Subtracting *s, Instance wanted) {
  const Predicate *predicate = wanted.head.predicate;
  Heap *frame = &s->result->frame;
  int fact_count = frame->facts.count;
  for (int i = 1; i < predicate->arity; i++) {
    Term fence = wanted.head.arguments[i];
    if (!predicate_is_fence(predicate, i)) continue;
    vec_each (instance, &frame->instances) {
      const Instance *original = original_of(s, instance);
      if (original && instance->head.predicate == predicate &&
          heap_keeps_outside(&s->whole, fence, original, TERM_NONE))
        segment_set_fence(instance, i, fence);
    }
    vec_each (chunk, &frame->chunks)
      if (fence != TERM_ZERO && heap_keeps_outside(&s->whole, fence, NULL, chunk->address))
        vec_push(s->arena, &frame->facts, term_ne(fence, chunk->address));
  }
  bool is_taken = take_part(s, (Heap){.instances = {&wanted, 1, 1}});
  frame->facts.count = fact_count;
  return is_taken;
}

static bool follows_by_separation(Subtracting *s, Term fact) {
  const TermNode *node = term_node(fact);
  if (node->kind != TERM_DISEQUATION || node->count > 2) return false;
  Term a = node->monomials[0].variable;
  Term b = node->count == 2 ? node->monomials[1].variable : TERM_ZERO;
  if (fact == term_ne(a, b) && heap_keeps_apart(&s->whole, a, b)) return true;
  s->result->has_hint = heap_find_split(&s->whole, a, &s->result->hint) ||
                        heap_find_split(&s->whole, term_root(b), &s->result->hint);
  return false;
}

static bool take_all(Subtracting *s, const Heap *wanted) {
  vec_each (fact, &wanted->facts)
    if (!heap_implies(&s->whole, *fact) && !follows_by_separation(s, *fact)) return false;
  Heap plain = {.chunks = wanted->chunks};
  vec_each (instance, &wanted->instances)
    if (!has_fences(instance)) vec_push(s->arena, &plain.instances, *instance);
  s->result->frame = s->whole;
  if (!take_part(s, plain)) return false;
  vec_each (instance, &wanted->instances)
    if (has_fences(instance) && !take_segment(s, *instance)) return false;
  return true;
}

// A segment gets back its own fences, except where a neighbour of it is no longer in the heap: a
// fence is then the only way to remember that the neighbour is outside.
static void restore_fences(const Subtracting *s, Instance *instance) {
  const Instance *original = original_of(s, instance);
  if (!original || !original->hole.predicate) return;
  *instance = *original;
  const Predicate *predicate = instance->head.predicate;
  Term neighbours[] = {instance->hole.arguments[0], instance->head.arguments[predicate->back]};
  for (int i = 1, side = 0; i < predicate->arity && side < 2; i++) {
    if (!predicate_is_fence(predicate, i)) continue;
    Term neighbour = neighbours[side++];
    if (!heap_chunk_at(&s->result->frame, neighbour) &&
        heap_keeps_outside(&s->whole, neighbour, original, TERM_NONE))
      segment_set_fence(instance, i, neighbour);
  }
}

static void mark(Arena *arena, TermMap *set, Term pointer) {
  if (pointer && pointer != TERM_ZERO) term_map_set(arena, set, pointer, pointer);
}

static TermMap heap_ends(Arena *arena, const Heap *heap) {
  TermMap ends = {0};
  vec_each (chunk, &heap->chunks) mark(arena, &ends, chunk->address);
  vec_each (instance, &heap->instances) {
    mark(arena, &ends, instance_root(instance));
    mark(arena, &ends, instance_last(instance));
  }
  return ends;
}

static void keep_separation(const Subtracting *s, Heap *frame) {
  TermMap before = heap_ends(s->arena, &s->whole), after = heap_ends(s->arena, frame);
  Terms named = heap_shape_variables(s->arena, frame), others = {0}, taken = {0};
  TermMap fences = {0};
  vec_each (instance, &s->whole.instances)
    for (int i = 1; i < instance->head.predicate->arity; i++)
      mark(s->arena, &fences, instance->head.arguments[i]);
  vec_push(s->arena, &others, TERM_ZERO);
  vec_each (variable, &named) {
    bool was_end = term_map_get(&before, *variable);
    if (was_end && !term_map_get(&after, *variable)) vec_push(s->arena, &taken, *variable);
    else if (was_end || term_map_get(&fences, *variable)) vec_push(s->arena, &others, *variable);
  }
  vec_each (pointer, &taken) {
    vec_each (other, &others)
      if (heap_keeps_apart(&s->whole, *pointer, *other))
        vec_push(s->arena, &frame->facts, term_ne(*pointer, *other));
    vec_push(s->arena, &others, *pointer);
  }
}

// An existential that is only said to differ from other values is a new variable that does.
static void invent_values(Subtracting *s, const Entailment *entailment, TermMap *values) {
  Heap bound = *entailment->right;
  bound.slots.count = entailment->slot_count;
  bound.facts = without_disequations(s->arena, &bound.facts);
  Terms determined = heap_variables(s->arena, &bound), invented = {0};
  vec_each (fact, &entailment->right->facts) {
    if (term_kind(*fact) != TERM_DISEQUATION) continue;
    const TermNode *node = term_node(*fact);
    bool is_free = false;
    for (int i = 0; i < node->count; i++) {
      Term variable = node->monomials[i].variable;
      if (terms_contain(&determined, variable)) continue;
      if (!terms_contain(&invented, variable))
        term_map_set(s->arena, values, variable, term_fresh(SORT_POINTER));
      terms_add(s->arena, &invented, variable);
      is_free = true;
    }
    if (is_free) vec_push(s->arena, &s->whole.facts, term_substitute(*fact, values));
  }
}

static bool subtract(Subtracting *s, const Entailment *entailment, TermMap *values) {
  invent_values(s, entailment, values);
  Heap wanted = heap_copy(s->arena, entailment->right), *frame = &s->result->frame;
  heap_substitute(&wanted, values);
  int count = entailment->slot_count, first = s->whole.slots.count - count;
  for (int i = 0; i < count; i++)
    if (wanted.slots.items[i].term != s->whole.slots.items[first + i].term) return false;
  if (!take_all(s, &wanted) || (entailment->leftover != LEFTOVER_ANY && !heap_is_empty(frame)))
    return false;
  frame->slots = s->whole.slots;
  vec_unshare(s->arena, &frame->slots);
  for (int i = count; i < wanted.slots.count; i++)
    vec_push(s->arena, &frame->slots, wanted.slots.items[i]);
  vec_each (instance, &frame->instances) restore_fences(s, instance);
  keep_separation(s, frame);
  return true;
}

bool segments_subtract(Arena *arena, const Advisor *advisor, const Entailment *entailment,
                       Subtraction *subtraction) {
  Subtracting s = {arena, advisor, .result = subtraction};
  *subtraction = (Subtraction){.has_hint = false};
  for (unsigned turned = 0, ways = 1; turned < ways; turned++) {
    s.whole = *entailment->left;
    vec_unshare(arena, &s.whole.instances);
    vec_unshare(arena, &s.whole.facts);
    int count = 0;
    vec_each (instance, &s.whole.instances) {
      Instance reversed = *instance;
      if (count < MOST_SEGMENTS_TO_TURN && segment_reverse(&reversed) && turned >> count++ & 1)
        *instance = reversed;
    }
    ways = 1U << count;
    TermMap values;
    if (guess_values(&s, entailment, turned == 0, &values) && subtract(&s, entailment, &values))
      return true;
  }
  return false;
}
