#include "shape/ensures.h"

#include "arith/arith.h"
#include "heap/contents.h"
#include "heap/facts.h"
#include "heap/reach.h"

enum { LARGEST_TELLING_CONSTANT = 1 << 14, MOST_READABLE_CASES = 3 };

static bool entails(const Folder *folder, const Heap *left, const Heap *right, Leftover leftover) {
  return prover_prove(folder->prover, folder->arena,
                      &(Entailment){left, right, left->slots.count, leftover}, &(Attempt){0});
}

static bool is_ghost(const Heap *heap, Term variable) {
  for (int i = 0; i < heap->slots.count - 1; i++)
    if (heap->slots.items[i].term && term_mentions(heap->slots.items[i].term, variable))
      return true;
  return false;
}

// The prover could not match such a multiple with a plain variable.
static bool scales_a_result(const Heap *heap, const TermNode *fact) {
  for (int i = 0; i < fact->count; i++)
    if (!num_is(num_abs(fact->monomials[i].coefficient), 1) &&
        !is_ghost(heap, fact->monomials[i].variable))
      return true;
  return false;
}

// Writes what the function computed in terms of what it was given.
static void solve_equations(Arena *arena, Heap *heap) {
  for (int i = 0; i < heap->facts.count; i++) {
    const TermNode *fact = term_node(heap->facts.items[i]);
    for (int j = fact->count - 1; j >= 0 && fact->kind == TERM_EQUATION; j--) {
      Monomial monomial = fact->monomials[j];
      if (!num_is(num_abs(monomial.coefficient), 1) || is_ghost(heap, monomial.variable) ||
          scales_a_result(heap, fact))
        continue;
      TermMap solution = {0};
      term_map_set(
          arena, &solution, monomial.variable,
          term_subtract(monomial.variable,
                        term_scale(monomial.coefficient, term_operand(heap->facts.items[i]))));
      heap_substitute(heap, &solution);
      vec_remove(&heap->facts, i--);
      break;
    }
  }
}

// Keeps the facts that speak only of values that are shown, and that neither types nor the
// precondition give.
static void keep_telling_facts(Arena *arena, const Contract *contract, Heap *heap,
                               bool has_structures) {
  solve_equations(arena, heap);
  Terms shown = heap_shape_variables(arena, heap), numbers = {0}, facts = {0};
  vec_each (variable, &shown)
    if (!term_root(*variable)) vec_push(arena, &numbers, *variable);
  Terms projected = arith_project(arena, &heap->facts, &numbers);
  Heap given = {0};
  TermMap renaming = {0};
  for (int i = 0; i < contract->pre.slots.count; i++) {
    Term before = contract->pre.slots.items[i].term, after = heap->slots.items[i].term;
    if (after && term_is_variable(before) && !term_root(before) && !term_root(after))
      term_map_set(arena, &renaming, before, after);
    if (i < contract->function->parameter_count)
      heap_assume_range(arena, &given, after,
                        contract->function->registers.items[i].layout->scalar);
  }
  vec_each (chunk, &heap->chunks)
    vec_each (cell, &chunk->cells)
      if (cell->value.term && term_is_variable(cell->value.term))
        heap_assume_range(arena, &given, cell->value.term, cell->type);
  vec_each (fact, &contract->pre.facts)
    vec_push(arena, &given.facts, term_substitute(*fact, &renaming));
  vec_each (fact, &projected)
    if (!arith_entails(&given.facts, *fact) &&
        num_compare(num_abs(term_constant(*fact)), num(LARGEST_TELLING_CONSTANT)) <= 0)
      vec_push(arena, &facts, *fact);
  Term result = vec_last(&heap->slots)->term;
  if (!has_structures && result && term_root(result) &&
      terms_contain(&heap->facts, term_ne(result, TERM_ZERO)))
    vec_push(arena, &facts, term_ne(result, TERM_ZERO));
  heap->facts = facts;
}

static void drop_cells_of_no_interest(Heap *heap, bool keeps_numbers) {
  for (int i = heap->chunks.count - 1; i >= 0; i--) {
    Chunk *chunk = &heap->chunks.items[i];
    Chunk whole = *chunk;
    whole.filled = whole.size;
    whole.zeroed = false;
    if (!term_is_constant(chunk->size) && !chunk->zeroed && chunk_implies(heap, chunk, &whole))
      *chunk = whole;
    if (!term_is_constant(chunk->filled) && chunk->filled != chunk->size) chunk->filled = TERM_ZERO;
    for (int j = chunk->cells.count - 1; j >= 0 && (chunk->filled == TERM_ZERO || !chunk->zeroed);
         j--) {
      const Cell *cell = &chunk->cells.items[j];
      if (!keeps_numbers && term_is_constant(cell->offset) && !cell->value.undefined &&
          cell->type.kind != SCALAR_POINTER && cell->value.term && !term_root(cell->value.term))
        chunk->cells.items[j].value.term = TERM_NONE;
    }
    if (chunk->storage == STORAGE_ENDED) vec_remove(&heap->chunks, i);
  }
}

static bool is_length(const Heap *heap, Term term) {
  vec_each (chunk, &heap->chunks)
    if (term_is_variable(term) && term_mentions(chunk->size, term)) return true;
  return false;
}

// Lengths, data and inner pointers are what would keep the cases of a structure apart.
static Heap summarise(const Folder *folder, const Contract *contract, const Heap *post,
                      Leftover leftover, bool keeps_numbers) {
  Arena *arena = folder->arena;
  Heap heap = heap_copy(arena, post);
  int arguments = contract->function->parameter_count;
  bool has_structures = !keeps_numbers || contract->pre.instances.count || post->instances.count;
  drop_cells_of_no_interest(&heap, keeps_numbers && !contract->pre.instances.count);
  if (has_structures) {
    Terms pointers = {0};
    if (vec_last(&heap.slots)->term) vec_push(arena, &pointers, vec_last(&heap.slots)->term);
    for (int i = 0; i < arguments; i++) {
      Term argument = heap.slots.items[i].term;
      bool was_chunk = heap_chunk_at(&contract->pre, term_root(contract->pre.slots.items[i].term));
      if (argument && !was_chunk) vec_push(arena, &pointers, argument);
    }
    fold_from(folder, &heap, &pointers);
    fold_heap(folder, &heap, NAMED_KEPT);
    vec_each (instance, &heap.instances)
      if (!instance->head.predicate->element || instance->size != TERM_ZERO)
        instance->size = term_fresh(SORT_INTEGER);
    for (int i = 0; i < heap.slots.count; i++) {
      Value *slot = &heap.slots.items[i];
      bool is_result = i == heap.slots.count - 1;
      if (slot->term && !is_result &&
          ((!term_root(contract->pre.slots.items[i].term) && !is_length(&heap, slot->term)) ||
           (i >= arguments && term_root(slot->term) &&
            !heap_chunk_at(&heap, term_root(slot->term)))))
        *slot = (Value){0};
      if (slot->term && is_result && contract->function->result->scalar.kind != SCALAR_POINTER)
        slot->term = TERM_NONE;
    }
  }
  keep_telling_facts(arena, contract, &heap, has_structures);
  return entails(folder, post, &heap, leftover) ? heap : *post;
}

// Tries the heap with an argument forgotten, where another case says something else of it.
static Heap forget_dangling_arguments(Arena *arena, const Heap *heap) {
  Heap weaker = heap_copy(arena, heap);
  Terms used =
      heap_shape_variables(arena, &(Heap){.chunks = heap->chunks, .instances = heap->instances});
  for (int i = 0; i < weaker.slots.count; i++) {
    Term root = weaker.slots.items[i].term ? term_root(weaker.slots.items[i].term) : TERM_NONE;
    if (root && !term_is_rigid(root) && !heap_has_atom_at(heap, root) &&
        !terms_contain(&used, root))
      weaker.slots.items[i] = (Value){0};
  }
  return weaker;
}

static void drop_absorbed_cases(const Folder *folder, Heaps *cases) {
  for (int i = cases->count - 1; i >= 0; i--)
    for (int j = 0; j < cases->count; j++) {
      if (i == j || !entails(folder, &cases->items[i], &cases->items[j], LEFTOVER_NONE)) continue;
      vec_remove(cases, i);
      break;
    }
}

Heaps ensures_normalise(const Folder *folder, const Contract *contract, Leftover leftover) {
  Heaps cases = {0};
  for (int keeps_numbers = 1;
       keeps_numbers >= 0 && (keeps_numbers || cases.count > MOST_READABLE_CASES);
       keeps_numbers--) {
    cases.count = 0;
    vec_each (post, &contract->posts)
      vec_push(folder->arena, &cases, summarise(folder, contract, post, leftover, keeps_numbers));
    drop_absorbed_cases(folder, &cases);
  }
  vec_each (each, &cases)
    if (contract->pre.instances.count && each->facts.count == 0)
      *each = forget_dangling_arguments(folder->arena, each);
  drop_absorbed_cases(folder, &cases);
  // Cases that differ only in which argument the result is, if any, are one.
  Heaps without_arguments = {0};
  vec_each (each, &cases) {
    vec_push(folder->arena, &without_arguments, heap_copy(folder->arena, each));
    for (int i = 0; i < each->slots.count - 1; i++)
      vec_last(&without_arguments)->slots.items[i] = (Value){0};
  }
  drop_absorbed_cases(folder, &without_arguments);
  const Heap *only = without_arguments.items;
  bool is_result = cases.count > 1 && without_arguments.count == 1 && only->instances.count == 1 &&
                   only->chunks.count == 0 &&
                   only->instances.items[0].head.arguments[0] == vec_last(&only->slots)->term;
  return is_result ? without_arguments : cases;
}
