#include "shape/sketching.h"

#include "heap/parity.h"
#include "heap/segment.h"

// Atoms are known by their roots, which differ in a settled state.
typedef struct {
  const Sketcher *sketcher;
  const Taker *taker;
  Arena *scratch;
  const State *state;
  Terms cuts, lifted; // values of registers that no shape may swallow
  Terms mentioned;    // by the sketch so far, in the order in which they become roots
  Terms covered;
  Sketch sketch;
} Sketching;

typedef struct {
  ShapeUse use;
  Terms roots;
} Fit;

static Terms heap_roots(Arena *arena, const Heap *heap) {
  Terms roots = {0};
  vec_each (chunk, &heap->chunks) vec_push(arena, &roots, chunk->address);
  vec_each (instance, &heap->instances) vec_push(arena, &roots, instance_root(instance));
  return roots;
}

// Arguments that are TERM_NONE are found. They and the others wait in slots after the registers.
static void try_use(const Sketching *s, ShapeUse use, Fit *best) {
  State probe = *s->state;
  int base = probe.heap.slots.count;
  vec_unshare(s->scratch, &probe.heap.slots);
  Assertion assertion = {.formula = use.shape->formula};
  for (int i = 0; i < use.shape->parameters.count; i++) {
    vec_push(s->scratch, &probe.heap.slots,
             (Value){use.arguments[i] ? use.arguments[i] : TERM_ZERO, false});
    vec_push(s->scratch, &assertion.links,
             (Link){use.shape->parameters.items[i], base + i, !use.arguments[i]});
  }
  Taker taker = *s->taker;
  taker.effort = EFFORT_LEAST;
  States frames = {0};
  if (take_assertion(&taker, &probe, &assertion, LEFTOVER_ANY, &frames).verdict != VERDICT_PROVED ||
      frames.count != 1)
    return;
  const Heap *frame = &frames.items[0]->heap;
  for (int i = 0; i < base; i++)
    if (frame->slots.items[i].term != s->state->heap.slots.items[i].term) return;
  Fit fit = {.use = use};
  for (int i = 0; i < use.shape->parameters.count; i++)
    fit.use.arguments[i] = frame->slots.items[base + i].term;
  Terms all = heap_roots(s->scratch, &s->state->heap), left = heap_roots(s->scratch, frame);
  vec_each (root, &all) {
    if (terms_contain(&left, *root)) continue;
    if (terms_contain(&s->covered, *root) ||
        (*root != use.arguments[0] && terms_contain(&s->cuts, *root)))
      return;
    vec_push(s->scratch, &fit.roots, *root);
  }
  vec_each (instance, &s->state->heap.instances) {
    Term last = instance_last(instance);
    if (terms_contain(&fit.roots, instance_root(instance)) && terms_contain(&s->cuts, last) &&
        !terms_contain(&(Terms){fit.use.arguments, use.shape->parameters.count, 0}, last))
      return;
  }
  if (fit.roots.count > best->roots.count) *best = fit;
}

// The second argument, where a segment ends, is guessed; so is the third, unless it can be found.
static Fit find_fit(const Sketching *s, Term root) {
  Terms ends = s->cuts, others = s->mentioned;
  vec_unshare(s->scratch, &ends);
  vec_unshare(s->scratch, &others);
  vec_each (instance, &s->state->heap.instances)
    if (instance_root(instance) == root && instance->hole.predicate)
      terms_add(s->scratch, &ends, instance->hole.arguments[0]);
  vec_push(s->scratch, &others, TERM_NONE);
  Fit best = {.roots = {0}};
  vec_each (shape, &s->sketcher->function->specification->vocabulary->shapes) {
    int arity = shape->parameters.count;
    for (int end = 0; end < (arity > 1 ? ends.count : 1); end++)
      for (int other = 0; other < (arity > 2 ? others.count : 1); other++)
        if (ends.items[end] != root)
          try_use(s, (ShapeUse){shape, {root, ends.items[end], others.items[other]}}, &best);
  }
  return best;
}

static bool cover(Sketching *s, Term root, Fit fit) {
  const Heap *heap = &s->state->heap;
  Arena *arena = s->sketcher->arena;
  const Chunk *chunk = heap_chunk_at(heap, root);
  // A sketch cannot say that a field holds an exclusive or.
  bool lifts = !chunk || terms_contain(&s->lifted, root) || !terms_contain(&s->cuts, root) ||
               heap_has_parity(heap);
  if (fit.roots.count > !lifts) {
    vec_push(arena, &s->sketch.uses, fit.use);
    vec_each (inner, &fit.roots) vec_push(s->scratch, &s->covered, *inner);
    for (int i = 0; i < fit.use.shape->parameters.count; i++)
      terms_add(s->scratch, &s->mentioned, fit.use.arguments[i]);
  } else if (chunk) {
    vec_push(arena, &s->sketch.heap.chunks, chunk_copy(arena, chunk));
    vec_push(s->scratch, &s->covered, root);
    terms_add(s->scratch, &s->mentioned, root);
    vec_each (cell, &chunk->cells) terms_add(s->scratch, &s->mentioned, cell->value.term);
  }
  return chunk || fit.roots.count;
}

// Roots that registers hold go first. Of the others, a back link may lead into the middle of a
// shape, so the one with the largest fit does.
static bool cover_all(Sketching *s) {
  Terms roots = heap_roots(s->scratch, &s->state->heap);
  while (s->covered.count < roots.count) {
    Term best = TERM_NONE;
    Fit best_fit = {.roots = {0}};
    vec_each (root, &s->mentioned) {
      if (!terms_contain(&roots, *root) || terms_contain(&s->covered, *root)) continue;
      Fit fit = find_fit(s, *root);
      if (best && fit.roots.count <= best_fit.roots.count) continue;
      best = *root;
      best_fit = fit;
      if (terms_contain(&s->cuts, best)) break;
    }
    int count = s->mentioned.count;
    if (!best)
      vec_each (root, &roots) terms_add(s->scratch, &s->mentioned, *root);
    if (best ? !cover(s, best, best_fit) : count == s->mentioned.count) return false;
  }
  return true;
}

static void add_disequations(Sketching *s, Terms values) {
  vec_each (use, &s->sketch.uses)
    for (int i = 0; i < use->shape->parameters.count; i++)
      terms_add(s->scratch, &values, use->arguments[i]);
  for (int i = 0; i < values.count; i++)
    for (int j = 0; j < i; j++)
      if (heap_keeps_apart(&s->state->heap, values.items[i], values.items[j]))
        vec_push(s->sketcher->arena, &s->sketch.heap.facts,
                 term_ne(values.items[i], values.items[j]));
}

Sketch *sketch_state(const Sketcher *sketcher, const Taker *taker, const State *state,
                     const PointerRole *roles) {
  Arena *scratch = taker->executor->arena;
  Sketching s = {sketcher, taker, scratch, .state = state};
  Renaming renaming = {.arena = scratch};
  Terms values = {0}, equations = {0};
  vec_push(scratch, &values, TERM_ZERO);
  vec_push(scratch, &s.cuts, TERM_ZERO);
  for (int i = 0; i < sketcher->variables.count; i++) {
    Term value = state_register(state, i)->term, variable = sketcher->variables.items[i];
    if (roles[i] == ROLE_DEAD) continue;
    if (terms_contain(&values, value))
      vec_push(scratch, &equations, term_eq(variable, term_substitute(value, &renaming.map)));
    else term_map_set(scratch, &renaming.map, value, variable);
    terms_add(scratch, &values, value);
    if (roles[i] != ROLE_INNER) terms_add(scratch, &s.cuts, value);
    if (roles[i] == ROLE_LIFTED) terms_add(scratch, &s.lifted, value);
  }
  vec_each (value, &s.cuts) vec_push(scratch, &s.mentioned, *value);
  vec_each (value, &values) terms_add(scratch, &s.mentioned, *value);
  if (!cover_all(&s)) return NULL;
  add_disequations(&s, values);
  heap_rewrite(&s.sketch.heap, rename_variable, &renaming);
  vec_each (use, &s.sketch.uses)
    for (int i = 0; i < use->shape->parameters.count; i++)
      use->arguments[i] = term_rewrite(use->arguments[i], rename_variable, &renaming);
  vec_each (equation, &equations) vec_push(sketcher->arena, &s.sketch.heap.facts, *equation);
  return arena_copy(sketcher->arena, &s.sketch, sizeof s.sketch);
}

static void conjoin(Arena *arena, WrittenFormula *whole, const WrittenFormula *part,
                    Renaming *renaming) {
  Heap heap = heap_copy(arena, &part->heap);
  heap_rewrite(&heap, rename_variable, renaming);
  vec_each (fact, &heap.facts) vec_push(arena, &whole->heap.facts, *fact);
  vec_each (chunk, &heap.chunks) vec_push(arena, &whole->heap.chunks, *chunk);
  vec_each (instance, &heap.instances) vec_push(arena, &whole->heap.instances, *instance);
  vec_each (conditional, &part->conditionals) {
    WrittenFormula *sides = arena_array(arena, WrittenFormula, 2);
    for (int side = 0; side < 2; side++)
      conjoin(arena, &sides[side], conditional->sides[side], renaming);
    vec_push(arena, &whole->conditionals,
             (Conditional){term_rewrite(conditional->condition, rename_variable, renaming),
                           {&sides[0], &sides[1]}});
  }
}

static const WrittenFormula *formula_of_sketch(Arena *arena, const Sketch *sketch) {
  WrittenFormula *formula = arena_one(arena, WrittenFormula);
  formula->heap = heap_copy(arena, &sketch->heap);
  vec_each (use, &sketch->uses) {
    Renaming renaming = {.arena = arena};
    for (int i = 0; i < use->shape->parameters.count; i++)
      term_map_set(arena, &renaming.map, use->shape->parameters.items[i], use->arguments[i]);
    conjoin(arena, formula, use->shape->formula, &renaming);
  }
  if (sketch->sides[0])
    vec_push(arena, &formula->conditionals,
             (Conditional){sketch->condition,
                           {formula_of_sketch(arena, sketch->sides[0]),
                            formula_of_sketch(arena, sketch->sides[1])}});
  return formula;
}

void sketch_to_assertion(const Sketcher *sketcher, const Sketch *sketch, Assertion *assertion) {
  assertion->formula = formula_of_sketch(sketcher->arena, sketch);
  memset(&assertion->links, 0, sizeof assertion->links);
  for (int i = 0; i < sketcher->variables.count; i++)
    if (sketcher->function->registers.items[i].name)
      vec_push(sketcher->arena, &assertion->links, (Link){sketcher->variables.items[i], i, false});
}
