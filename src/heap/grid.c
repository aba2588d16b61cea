#include "heap/grid.h"

#include "heap/facts.h"

static bool at_most(const Heap *heap, Term a, Term b) { return heap_implies(heap, term_le(a, b)); }

// A bound on rows * width from a grid that has that width, or TERM_NONE. With `spare` rows more,
// the product would still fit.
static Term bound_by_rows(const Heap *heap, const Grid *grid, Term rows, Term width, int spare) {
  for (int side = 0; side < 2 && grid->area; side++) {
    Term all_rows = grid->sides[side], more_rows = term_plus(rows, spare);
    if (heap_implies(heap, term_eq(width, grid->sides[!side])) &&
        (heap_implies(heap, term_eq(more_rows, all_rows)) ||
         (at_most(heap, TERM_ZERO, width) && at_most(heap, more_rows, all_rows))))
      return term_add_scaled(grid->area, num(-spare), width);
  }
  return TERM_NONE;
}

bool grid_implies(const Heap *heap, const Grid *known, const Grid *wanted) {
  for (int side = 0; side < 2 && wanted->area; side++) {
    Term rows = wanted->sides[side], width = wanted->sides[!side];
    Term bound = term_is_constant(width) ? term_scale(term_constant(width), rows)
                                         : bound_by_rows(heap, known, rows, width, 0);
    if (bound && at_most(heap, bound, wanted->area)) return true;
  }
  return !wanted->area;
}

void grid_bound_product(Arena *arena, Heap *heap, const Grid *exact) {
  vec_each (chunk, &heap->chunks)
    for (int side = 0; side < 2 && chunk->grid.area; side++)
      for (int spare = 1; spare >= 0; spare--) {
        Term bound =
            bound_by_rows(heap, &chunk->grid, exact->sides[side], exact->sides[!side], spare);
        if (!bound) continue;
        terms_add(arena, &heap->facts, term_le(exact->area, bound));
        break;
      }
}
