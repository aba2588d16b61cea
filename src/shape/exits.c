#include "shape/exits.h"

enum { EXACT_STEPS = 15000, BLURRED_STEPS = 15000, MOST_EXACT_RETURNS = 60 };

static bool leads_to_memory(const Heap *heap, Term value) {
  Term root = value ? term_root(value) : TERM_NONE;
  return root && !term_is_rigid(root) && heap_has_atom_at(heap, root);
}

static void blur(Heap *heap) {
  vec_each (slot, &heap->slots)
    if (slot->term && !term_root(slot->term) &&
        (slot != vec_last(&heap->slots) || slot->term != TERM_ZERO))
      slot->term = TERM_NONE;
  vec_each (chunk, &heap->chunks) {
    chunk->filled = TERM_ZERO;
    chunk->nonzero = chunk->grid.area = TERM_NONE;
    for (int i = chunk->cells.count - 1; i >= 0; i--) {
      const Cell *cell = &chunk->cells.items[i];
      bool ends_structure = chunk->storage == STORAGE_HEAP && cell->value.term == TERM_ZERO &&
                            cell->type.kind == SCALAR_POINTER;
      if (!ends_structure && !leads_to_memory(heap, cell->value.term)) vec_remove(&chunk->cells, i);
    }
  }
  for (int i = heap->facts.count - 1; i >= 0; i--)
    if (!term_root(heap->facts.items[i])) vec_remove(&heap->facts, i);
}

static bool merge_all(Merger *merger, const States *returns, bool blurs, Heaps *posts) {
  Budget *budget = merger->budget;
  int64_t floor = budget->steps - (blurs ? BLURRED_STEPS : EXACT_STEPS);
  VEC(Disjunct *) disjuncts = {0};
  vec_each (each, returns) {
    arena_reset(merger->folder.arena);
    State *state = state_copy(merger->folder.arena, *each);
    if (blurs) blur(&state->heap);
    Disjunct fresh;
    int index = merge_state(merger, disjuncts.items, disjuncts.count, state, &fresh);
    if (index == MERGE_FAILED || budget->steps < floor) return false;
    if (index == disjuncts.count)
      vec_push(merger->arena, &disjuncts, arena_copy(merger->arena, &fresh, sizeof fresh));
  }
  vec_each (disjunct, &disjuncts) vec_push(merger->arena, posts, (*disjunct)->heap);
  return true;
}

bool exits_summarise(Merger *merger, const States *returns, Heaps *posts) {
  // A proof that was found must not fail for the sake of its postcondition.
  int64_t steps = merger->budget->steps;
  merger->joins_counts = false;
  merger->budget->steps = 2 * (EXACT_STEPS + BLURRED_STEPS);
  bool is_summarised =
      (returns->count <= MOST_EXACT_RETURNS && merge_all(merger, returns, false, posts)) ||
      merge_all(merger, returns, true, posts);
  merger->budget->steps = steps;
  return is_summarised;
}
