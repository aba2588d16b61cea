#include "shape/inputs.h"

#include "heap/reach.h"
#include "shape/footprint.h"

static Term integer_of(const Heap *pre, int ghosts, const State *state, Term variable) {
  for (int i = 0; i < ghosts; i++) {
    Term value = state->heap.slots.items[i].term, input = pre->slots.items[i].term;
    if (value && input && !term_root(input) && term_node(value)->count == 1 &&
        num_is(term_coefficient(value, variable), 1))
      return term_add_constant(input, num_negate(term_constant(value)));
  }
  return TERM_NONE;
}

static Term sum_of(const Heap *pre, int ghosts, const State *state, Term sum, bool *is_exact) {
  const TermNode *node = term_node(sum);
  Term result = term_number(node->constant);
  for (int i = 0; i < node->count; i++) {
    Term input = integer_of(pre, ghosts, state, node->monomials[i].variable);
    if (input) result = term_add_scaled(result, node->monomials[i].coefficient, input);
    else *is_exact = false;
  }
  return result;
}

Term input_of(const Heap *pre, int ghosts, const State *state, Term term, bool *is_exact) {
  Term root = term_root(term);
  *is_exact = true;
  if (!root) return sum_of(pre, ghosts, state, term, is_exact);
  Term anchor = root, input = term_is_rigid(root) ? root : TERM_NONE;
  // After `p == q` two inputs have this root. The one with memory, or else the nearer, is meant.
  int best = -1;
  for (int i = 0; i < ghosts && !term_is_rigid(root); i++) {
    Term value = state->heap.slots.items[i].term, own = pre->slots.items[i].term;
    if (!value || !own || term_root(value) != root || !term_root(own)) continue;
    int merit = 2 * (heap_chunk_at(pre, term_root(own)) != NULL) +
                term_is_constant(term_subtract(term, value));
    if (merit <= best) continue;
    best = merit;
    anchor = value;
    input = own;
  }
  return input ? term_add(input, sum_of(pre, ghosts, state, term_subtract(term, anchor), is_exact))
               : TERM_NONE;
}

static Term new_size(Arena *arena, const Task *task, Heap *pre, int64_t element) {
  Term size = term_scale(num(element), term_fresh(SORT_INTEGER));
  Scalar distance = {SCALAR_SIGNED, task->machine->program->pointer_bits};
  vec_push(arena, &pre->facts, term_le(size, term_number(scalar_max(distance))));
  return size;
}

void input_open_size(Arena *arena, const Task *task, Heap *pre, Chunk *chunk, int64_t element) {
  Term size = new_size(arena, task, pre, element);
  bool is_header = chunk->layout && chunk->layout->size != element;
  vec_push(arena, &pre->facts, term_le(is_header ? chunk->size : TERM_ZERO, size));
  for (int i = chunk->cells.count - 1; i >= 0 && !is_header; i--) {
    chunk->filled = chunk->size;
    if (!term_root(chunk->cells.items[i].value.term)) vec_remove(&chunk->cells, i);
  }
  if (chunk->filled == chunk->size) chunk->filled = size;
  chunk->size = size;
}

static void substitute(Arena *arena, Heap *heap, Term variable, Term value) {
  TermMap map = {0};
  term_map_set(arena, &map, variable, value);
  heap_substitute(heap, &map);
}

void input_open_start(Arena *arena, const Task *task, Heap *pre, Chunk *chunk, int64_t element) {
  if (term_is_constant(chunk->size)) input_open_size(arena, task, pre, chunk, element);
  Term start = term_fresh(SORT_POINTER),
       offset = term_scale(num(element), term_fresh(SORT_INTEGER));
  substitute(arena, pre, term_root(chunk->address), term_add(start, offset));
  vec_each (cell, &chunk->cells)
    if (cell->value.term != TERM_ZERO)
      cell->offset = term_add(cell->offset, term_subtract(chunk->address, start));
  chunk->address = start;
  chunk->storage = STORAGE_BORROWED;
  vec_push(arena, &pre->facts, term_le(TERM_ZERO, offset));
  vec_push(arena, &pre->facts, term_le(offset, chunk->size));
}

void input_replace(Arena *arena, Heap *pre, Term root, Term pointer) {
  for (int i = pre->chunks.count - 1; i >= 0; i--)
    if (term_root(pre->chunks.items[i].address) == root) vec_remove(&pre->chunks, i);
  for (int i = pre->instances.count - 1; i >= 0; i--)
    if (instance_root(&pre->instances.items[i]) == root) vec_remove(&pre->instances, i);
  for (int i = pre->facts.count - 1; i >= 0; i--)
    if (term_mentions(pre->facts.items[i], root)) vec_remove(&pre->facts, i);
  substitute(arena, pre, root, pointer);
}

Heap input_tidy(Arena *arena, const Task *task, const Heap *pre) {
  Heap tidy = {0};
  Terms roots = {0};
  for (int i = 0; i < task->function->parameter_count; i++) {
    vec_push(arena, &tidy.slots, pre->slots.items[i]);
    vec_push(arena, &roots, pre->slots.items[i].term);
  }
  vec_each (chunk, &pre->chunks)
    if (term_is_rigid(term_root(chunk->address))) vec_push(arena, &roots, chunk->address);
  Reached reached = heap_reach(arena, pre, &roots);
  for (int i = 0; i < pre->chunks.count; i++)
    if (reached.chunks[i]) vec_push(arena, &tidy.chunks, pre->chunks.items[i]);
  for (int i = 0; i < pre->instances.count; i++)
    if (reached.instances[i]) vec_push(arena, &tidy.instances, pre->instances.items[i]);
  Terms shown = heap_shape_variables(arena, &tidy);
  vec_each (fact, &pre->facts) {
    const TermNode *node = term_node(*fact);
    bool is_shown = *fact != TERM_TRUE;
    for (int i = 0; i < node->count; i++)
      is_shown &= term_is_rigid(node->monomials[i].variable) ||
                  terms_contain(&shown, node->monomials[i].variable);
    if (is_shown) terms_add(arena, &tidy.facts, *fact);
  }
  return footprint_with_ghosts(arena, &tidy, true);
}

Heap input_unfold_options(Arena *arena, const Task *task, const Heap *pre) {
  Heap heap = heap_copy(arena, pre);
  for (int i = 0; i < heap.instances.count; i++) {
    const Predicate *predicate = heap.instances.items[i].head.predicate;
    if (predicate->is_recursive || predicate->element) continue;
    Heaps cases = {0};
    heap_unfold(arena, &heap, (Split){i, false}, &cases);
    if (cases.count == 0) continue;
    heap = *vec_last(&cases);
    i = -1;
  }
  vec_each (chunk, &heap.chunks)
    vec_each (cell, &chunk->cells)
      if (!cell->value.term)
        cell->value.term =
            term_fresh(cell->type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER);
  heap.bindings = NULL;
  return input_tidy(arena, task, &heap);
}
