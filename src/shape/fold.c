#include "shape/fold.h"

#include "heap/contents.h"
#include "heap/reach.h"
#include "shape/columns.h"
#include "shape/elements.h"

typedef struct {
  const Folder *folder;
  Arena *arena;
  Heap *heap;
  Terms named; // roots that must stay the root of an atom
  bool keeps_sharing;
  Terms shared; // nodes that several others point to; they stay chunks, but for those of skip lists
} Folding;

static bool is_foldable(const Chunk *chunk) {
  return (chunk->storage == STORAGE_HEAP || chunk->storage == STORAGE_BORROWED) &&
         !term_is_rigid(term_root(chunk->address));
}

static bool is_available(const Folding *folding, Term root, Term entry) {
  return root == entry || !terms_contain(&folding->named, root);
}

static void split_heap(const Folding *folding, Term entry, Heap *available, Heap *kept) {
  const Heap *heap = folding->heap;
  *available = (Heap){.facts = heap->facts};
  *kept = (Heap){.slots = heap->slots, .facts = heap->facts};
  vec_each (chunk, &heap->chunks) {
    Heap *side = is_foldable(chunk) && is_available(folding, term_root(chunk->address), entry)
                     ? available
                     : kept;
    vec_push(folding->arena, &side->chunks, *chunk);
  }
  vec_each (instance, &heap->instances) {
    Heap *side = is_available(folding, instance_root(instance), entry) ? available : kept;
    vec_push(folding->arena, &side->instances, *instance);
  }
}

static Call open_call(const Predicate *predicate) {
  Call call = {.predicate = predicate};
  for (int i = 0; predicate && i < predicate->arity; i++)
    call.arguments[i] = term_fresh(SORT_POINTER);
  return call;
}

static void substitute(void *map, Term *term) { *term = term_substitute(*term, map); }

static bool has_atom_at(const Heap *heap, Term root) {
  vec_each (instance, &heap->instances)
    if (instance_root(instance) == root || instance_last(instance) == root) return true;
  return heap_chunk_at(heap, root);
}

// Names the nodes that the fold would hide although something else still points to them.
static bool hides_shared_node(Folding *folding, const Heap *available, Heap *rest,
                              const Instance *made) {
  bool hides = false;
  Terms outside = heap_shape_variables(folding->arena, rest);
  if (made->hole.predicate) terms_add_variables(folding->arena, &outside, made->hole.arguments[0]);
  vec_each (root, &outside) {
    bool is_end = made->hole.predicate && *root == term_root(made->hole.arguments[0]);
    if (!term_root(*root) || *root == instance_root(made) ||
        (*root == instance_last(made) && !is_end) || !has_atom_at(available, *root) ||
        has_atom_at(rest, *root))
      continue;
    terms_add(folding->arena, &folding->named, *root);
    terms_add(folding->arena, &folding->shared, *root);
    vec_each (instance, &available->instances)
      if (instance_last(instance) == *root && instance->hole.predicate)
        terms_add(folding->arena, &folding->named, term_root(instance->hole.arguments[0]));
    hides = true;
  }
  return hides;
}

static bool fold_around_shared(Folding *folding, Term start, const Predicate *predicate,
                               const Predicate *hole) {
  Arena *arena = folding->arena;
  Instance made = {open_call(predicate), open_call(hole), term_fresh(SORT_INTEGER)};
  Heap pattern = {0};
  vec_push(arena, &pattern.slots, (Value){made.head.arguments[0], false});
  vec_push(arena, &pattern.instances, made);
  for (int named = -1; named < folding->named.count;) {
    named = folding->named.count;
    Heap available, rest;
    split_heap(folding, term_root(start), &available, &rest);
    vec_push(arena, &available.slots, (Value){start, false});
    Attempt attempt;
    if (!prover_prove(folding->folder->prover, arena,
                      &(Entailment){&available, &pattern, 1, LEFTOVER_ANY}, &attempt))
      return false;
    Instance result = made;
    instance_visit(&result, substitute, &attempt.derivation.substitution);
    int instances_used = available.instances.count - attempt.frame.instances.count;
    bool closes_hole = !hole && attempt.derivation.steps.count > 0 && instances_used > 0;
    if (attempt.frame.chunks.count == available.chunks.count && instances_used < 2 && !closes_hole)
      return false;
    vec_each (chunk, &attempt.frame.chunks) vec_push(arena, &rest.chunks, *chunk);
    vec_each (instance, &attempt.frame.instances) vec_push(arena, &rest.instances, *instance);
    if (folding->keeps_sharing && hides_shared_node(folding, &available, &rest, &result)) continue;
    vec_push(arena, &rest.instances, result);
    *folding->heap = rest;
    return true;
  }
  return false;
}

// A node that is shared with the outside of one fold may be shared only within a larger one.
static bool fold_into(Folding *folding, Term start, const Predicate *predicate,
                      const Predicate *hole) {
  int named = folding->named.count;
  bool folded = fold_around_shared(folding, start, predicate, hole);
  folding->named.count = named;
  return folded;
}

static bool fold_as(Folding *folding, Term start, const Predicate *predicate, bool with_hole) {
  if (!with_hole) return fold_into(folding, start, predicate, NULL);
  vec_each (member, &predicate->family)
    if ((*member)->is_recursive && fold_into(folding, start, predicate, *member)) return true;
  return false;
}

// The argument with which the predicate would have this chunk at its root, or TERM_NONE.
static Term root_argument(const Predicate *predicate, const Chunk *chunk) {
  vec_each (rule, &predicate->rules) {
    if (heap_is_empty(rule)) continue;
    const Chunk *node = heap_chunk_at(rule, term_root(rule->slots.items[0].term));
    bool sizes_differ = term_is_constant(node->size) && node->size != chunk->size;
    bool layouts_differ = node->layout && chunk->layout && node->layout != chunk->layout &&
                          node->layout->size == chunk->layout->size;
    if (node->storage != chunk->storage || sizes_differ || layouts_differ) return TERM_NONE;
    return term_add(chunk->address, term_subtract(rule->slots.items[0].term, node->address));
  }
  return TERM_NONE;
}

static bool has_link_at(const Predicate *predicate, const Cell *cell) {
  vec_each (rule, &predicate->rules)
    for (int i = 0; rule->chunks.count && i < rule->chunks.items[0].cells.count; i++) {
      const Cell *own = &rule->chunks.items[0].cells.items[i];
      if (own->offset == cell->offset && own->value.term) return true;
    }
  return false;
}

// Whether a predicate that is built on this one has a place for a link of the chunk, and this has
// not.
static bool belongs_higher(const Folding *folding, const Chunk *chunk, const Predicate *predicate) {
  vec_each (higher, folding->folder->predicates)
    if (*higher != predicate && (*higher)->family.count > predicate->family.count &&
        root_argument(*higher, chunk))
      vec_each (cell, &chunk->cells)
        if (cell->value.term && term_root(cell->value.term) && !cell->value.undefined &&
            has_link_at(*higher, cell) && !has_link_at(predicate, cell))
          return true;
  return false;
}

static bool fold_chunk(Folding *folding, const Chunk *chunk) {
  for (int with_hole = 0; with_hole < 2; with_hole++)
    vec_each (predicate, folding->folder->predicates) {
      Term start = (*predicate)->is_recursive || !folding->keeps_sharing
                       ? root_argument(*predicate, chunk)
                       : TERM_NONE;
      if (start && !belongs_higher(folding, chunk, *predicate) &&
          fold_as(folding, start, *predicate, with_hole))
        return true;
    }
  return false;
}

// Whether the chunk is where a ring is entered, which a rule has as a chunk of its own.
static bool is_pinned(const Folding *folding, const Chunk *chunk) {
  bool is_inner_node = false;
  vec_each (predicate, folding->folder->predicates)
    vec_each (rule, &(*predicate)->rules)
      for (int i = 1; i < rule->chunks.count; i++)
        is_inner_node |= rule->chunks.items[i].layout == chunk->layout &&
                         chunk->layout != rule->chunks.items[0].layout;
  vec_each (holder, &folding->heap->chunks)
    for (int i = 0; i < holder->cells.count && is_inner_node && holder->layout != chunk->layout &&
                    is_foldable(holder);
         i++) {
      Term value = holder->cells.items[i].value.term;
      if (value && term_root(value) == term_root(chunk->address)) return true;
    }
  return false;
}

static bool extend_segment(Folding *folding, const Instance *segment) {
  if (!segment->hole.predicate) return false;
  Term end = term_root(segment->hole.arguments[0]), start = segment->head.arguments[0];
  if (end && (terms_contain(&folding->named, end) || !has_atom_at(folding->heap, end)))
    return false;
  const Chunk *next = end ? heap_chunk_at(folding->heap, end) : NULL;
  if (next && is_pinned(folding, next)) return false;
  return fold_as(folding, start, segment->head.predicate, false) ||
         fold_as(folding, start, segment->head.predicate, true);
}

static bool stays_chunk(const Folding *folding, const Chunk *chunk) {
  if (!terms_contain(&folding->shared, term_root(chunk->address))) return is_pinned(folding, chunk);
  vec_each (predicate, folding->folder->predicates)
    if (root_argument(*predicate, chunk) && belongs_higher(folding, chunk, *predicate))
      return false;
  return true;
}

static bool fold_once(Folding *folding, bool lifts_named, Terms *failed) {
  Heap *heap = folding->heap;
  vec_each (instance, &heap->instances)
    if (extend_segment(folding, instance)) return true;
  vec_each (chunk, &heap->chunks) {
    Term root = term_root(chunk->address);
    if (!is_foldable(chunk) || terms_contain(failed, root) ||
        (!lifts_named && terms_contain(&folding->named, root)))
      continue;
    if ((lifts_named ? !is_pinned(folding, chunk) : !stays_chunk(folding, chunk)) &&
        fold_chunk(folding, chunk))
      return true;
    vec_push(folding->arena, failed, root);
  }
  return false;
}

static void add_root(Arena *arena, Terms *roots, Value value) {
  if (value.term && term_root(value.term)) terms_add(arena, roots, term_root(value.term));
}

static Terms variable_roots(Arena *arena, const Heap *heap) {
  Terms roots = {0};
  vec_each (slot, &heap->slots) add_root(arena, &roots, *slot);
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells)
      if (!is_foldable(chunk) && !column_of_cell(chunk, cell).stride)
        add_root(arena, &roots, cell->value);
  return roots;
}

// Pointers that folding will forget must not meanwhile keep other nodes from being folded.
static void forget_stray_links(const Folding *folding, Chunk *chunk, bool even_if_named) {
  bool is_named = terms_contain(&folding->named, term_root(chunk->address));
  if (!is_foldable(chunk) || (is_named && !even_if_named)) return;
  vec_each (cell, &chunk->cells) {
    const Chunk *target = cell->value.term && term_root(cell->value.term)
                              ? heap_chunk_at(folding->heap, term_root(cell->value.term))
                              : NULL;
    bool is_stray = false, is_link = !target || target->layout != chunk->layout;
    vec_each (predicate, folding->folder->predicates)
      if (!is_link && (*predicate)->is_recursive && root_argument(*predicate, chunk))
        *(has_link_at(*predicate, cell) ? &is_link : &is_stray) = true;
    if (is_stray && !is_link) cell->value.term = TERM_NONE;
  }
}

static void widen_link(Arena *arena, Heap *heap, Chunk *chunk, const Heap *rule, const Cell *link,
                       Term end) {
  vec_each (call, &rule->instances) {
    if (call->head.arguments[0] != link->value.term || call->hole.predicate ||
        !call->head.predicate->can_be_empty)
      continue;
    TermMap known = {0};
    term_map_set(arena, &known, term_root(rule->slots.items[0].term),
                 term_add(chunk->address, term_subtract(term_root(rule->slots.items[0].term),
                                                        rule->chunks.items[0].address)));
    vec_each (cell, &rule->chunks.items[0].cells) {
      Term value = chunk_peek(&heap->facts, chunk, cell).term;
      if (value && cell != link && cell->value.term && term_is_variable(cell->value.term))
        term_map_set(arena, &known, cell->value.term, value);
    }
    Instance empty = {.head = call->head, .size = TERM_ZERO};
    for (int i = 0; i < empty.head.predicate->arity; i++) {
      Term *argument = &empty.head.arguments[i], root = term_root(*argument);
      *argument = !root || term_map_get(&known, root) ? term_substitute(*argument, &known)
                                                      : term_fresh(SORT_POINTER);
    }
    if (end != TERM_ZERO) {
      if (!empty.head.predicate->is_recursive || empty.head.predicate->arity > 1) return;
      empty.hole = (Call){empty.head.predicate, .arguments = {end}};
    }
    Cell widened = *link;
    widened.value.term = empty.head.arguments[0];
    chunk_store(arena, &heap->facts, chunk, &widened);
    vec_push(arena, &heap->instances, empty);
  }
}

static void widen_links(const Folder *folder, Heap *heap) {
  vec_each (chunk, &heap->chunks)
    vec_each (predicate, folder->predicates) {
      const Heap *rule = vec_last(&(*predicate)->rules);
      Term start = is_foldable(chunk) ? root_argument(*predicate, chunk) : TERM_NONE;
      if (!start || rule->chunks.items[0].layout != chunk->layout) continue;
      vec_each (link, &rule->chunks.items[0].cells) {
        Value value = chunk_peek(&heap->facts, chunk, link);
        if ((value.term == TERM_ZERO || (value.term == start && (*predicate)->family.count == 1)) &&
            !value.undefined)
          widen_link(folder->arena, heap, chunk, rule, link, value.term);
      }
    }
}

void fold_heap(const Folder *folder, Heap *heap, NamedChunks naming) {
  // The command line brings a predicate of its own.
  if (folder->predicates->count == 0 && heap->instances.count == 0) return;
  Folding folding = {folder, folder->arena, heap, variable_roots(folder->arena, heap), true, {0}};
  elements_fold(folder, heap, &folding.named);
  Terms failed = {0};
  vec_each (chunk, &heap->chunks) forget_stray_links(&folding, chunk, naming != NAMED_KEPT);
  while (fold_once(&folding, naming == NAMED_LIFTED, &failed)) {
  }
  if (naming == NAMED_WIDENED) widen_links(folder, heap);
}

void fold_from(const Folder *folder, Heap *heap, const Terms *pointers) {
  Folding folding = {folder, folder->arena, heap, {0}, false, {0}};
  vec_each (pointer, pointers) {
    Term root = term_root(*pointer);
    if (!root || terms_contain(&folding.named, root)) continue;
    const Chunk *chunk = heap_chunk_at(heap, root);
    if (chunk && is_foldable(chunk)) fold_chunk(&folding, chunk);
    else
      vec_each (instance, &heap->instances)
        if (instance_root(instance) == root && extend_segment(&folding, instance)) break;
    if (has_atom_at(heap, root)) vec_push(folder->arena, &folding.named, root);
  }
}

void fold_drop_garbage(Arena *arena, Heap *heap, Leftover leftover) {
  Terms roots = variable_roots(arena, heap);
  vec_each (chunk, &heap->chunks)
    if (term_is_rigid(term_root(chunk->address))) vec_push(arena, &roots, chunk->address);
  Reached reached = heap_reach(arena, heap, &roots);
  for (int i = heap->chunks.count - 1; i >= 0; i--)
    if (!reached.chunks[i] &&
        (leftover == LEFTOVER_ANY || heap->chunks.items[i].storage != STORAGE_HEAP))
      vec_remove(&heap->chunks, i);
  for (int i = heap->instances.count - 1; i >= 0; i--)
    if (!reached.instances[i] &&
        (leftover == LEFTOVER_ANY || !heap->instances.items[i].head.predicate->owns_heap))
      vec_remove(&heap->instances, i);
}
