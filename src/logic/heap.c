#include "logic/heap.h"

Chunk chunk_copy(Arena *arena, const Chunk *chunk) {
  Chunk copy = *chunk;
  vec_unshare(arena, &copy.cells);
  return copy;
}

static void call_unshare(Arena *arena, Call *call) {
  if (!call->further) return;
  size_t count = (size_t)call->predicate->arity - MAX_ARITY;
  call->further = arena_copy(arena, call->further, count * sizeof(Term));
}

Heap heap_copy(Arena *arena, const Heap *heap) {
  Heap copy = *heap;
  vec_unshare(arena, &copy.slots);
  vec_unshare(arena, &copy.chunks);
  vec_unshare(arena, &copy.instances);
  vec_unshare(arena, &copy.facts);
  vec_each (chunk, &copy.chunks) vec_unshare(arena, &chunk->cells);
  vec_each (instance, &copy.instances) {
    call_unshare(arena, &instance->head);
    call_unshare(arena, &instance->hole);
  }
  return copy;
}

void chunk_visit(Chunk *chunk, TermVisitor *visit, void *context) {
  visit(context, &chunk->address);
  visit(context, &chunk->size);
  visit(context, &chunk->filled);
  if (chunk->nonzero) visit(context, &chunk->nonzero);
  for (int side = 0; side < 2 && chunk->grid.area; side++) visit(context, &chunk->grid.sides[side]);
  if (chunk->grid.area) visit(context, &chunk->grid.area);
  vec_each (cell, &chunk->cells) {
    visit(context, &cell->offset);
    if (cell->value.term) visit(context, &cell->value.term);
  }
}

static void call_visit(Call *call, TermVisitor *visit, void *context) {
  for (int i = 0; call->predicate && i < call->predicate->arity; i++)
    visit(context, call_argument(call, i));
}

void instance_visit(Instance *instance, TermVisitor *visit, void *context) {
  call_visit(&instance->head, visit, context);
  call_visit(&instance->hole, visit, context);
  visit(context, &instance->size);
}

void heap_visit(Heap *heap, TermVisitor *visit, void *context) {
  vec_each (slot, &heap->slots)
    if (slot->term) visit(context, &slot->term);
  vec_each (chunk, &heap->chunks) chunk_visit(chunk, visit, context);
  vec_each (instance, &heap->instances) instance_visit(instance, visit, context);
  vec_each (fact, &heap->facts) visit(context, fact);
}

typedef struct {
  Term variable;
  int count;
} Uses;

static void count_use(void *context, Term *term) {
  Uses *uses = context;
  uses->count += term_mentions(*term, uses->variable);
}

int heap_count_uses(const Heap *heap, Term variable) {
  Uses uses = {variable, 0};
  heap_visit((Heap *)heap, count_use, &uses);
  return uses.count;
}

typedef struct {
  TermLookup *lookup;
  void *context;
} Rewriter;

static void rewrite_term(void *context, Term *term) {
  const Rewriter *rewriter = context;
  *term = term_rewrite(*term, rewriter->lookup, rewriter->context);
}

void heap_rewrite(Heap *heap, TermLookup *lookup, void *context) {
  heap_visit(heap, rewrite_term, &(Rewriter){lookup, context});
}

static void substitute_term(void *map, Term *term) { *term = term_substitute(*term, map); }

void heap_substitute(Heap *heap, const TermMap *map) {
  heap_visit(heap, substitute_term, (void *)map);
}

typedef struct {
  Arena *arena;
  TermMap seen;
  Terms variables;
} Collector;

static void collect_variables(void *context, Term *term) {
  Collector *collector = context;
  const TermNode *node = term_node(*term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    if (term_is_rigid(variable) || term_map_get(&collector->seen, variable)) continue;
    term_map_set(collector->arena, &collector->seen, variable, variable);
    vec_push(collector->arena, &collector->variables, variable);
  }
}

static void tally_uses(void *context, Term *term) {
  Collector *collector = context;
  const TermNode *node = term_node(*term);
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    term_map_set(collector->arena, &collector->seen, variable,
                 term_map_get(&collector->seen, variable) + 1);
  }
}

TermMap heap_tally_uses(Arena *arena, const Heap *heap) {
  Collector collector = {.arena = arena};
  heap_visit((Heap *)heap, tally_uses, &collector);
  return collector.seen;
}

Terms heap_variables(Arena *arena, const Heap *heap) {
  Collector collector = {.arena = arena};
  heap_visit((Heap *)heap, collect_variables, &collector);
  return collector.variables;
}

Terms heap_shape_variables(Arena *arena, const Heap *heap) {
  Heap shape = *heap;
  shape.facts.count = 0;
  return heap_variables(arena, &shape);
}

Chunk *heap_chunk_at(const Heap *heap, Term root) {
  vec_each (chunk, &heap->chunks)
    if (term_root(chunk->address) == root) return chunk;
  return NULL;
}

bool heap_has_instance_at(const Heap *heap, Term root) {
  vec_each (instance, &heap->instances)
    if (instance_root(instance) == root) return true;
  return false;
}

bool heap_has_atom_at(const Heap *heap, Term root) {
  return heap_has_instance_at(heap, root) || heap_chunk_at(heap, root);
}

bool heap_has_slot(const Heap *heap, Term value) {
  vec_each (slot, &heap->slots)
    if (slot->term == value) return true;
  return false;
}
