#include "shape/grids.h"

#include "heap/facts.h"

static bool is_length(const Heap *pre, Term input) {
  vec_each (chunk, &pre->chunks)
    if (term_mentions(chunk->size, input)) return true;
  return false;
}

// An input that the term is equal to, or else less than; or TERM_NONE.
static Term find_input(const Heap *pre, const State *state, Term term, bool is_limit) {
  for (int i = 0; i < pre->slots.count; i++) {
    Term input = pre->slots.items[i].term, value = state->heap.slots.items[i].term;
    if (input && value && !term_root(input) && !term_root(value) && !is_length(pre, input) &&
        heap_implies(&state->heap, is_limit ? term_lt(term, value) : term_eq(term, value)))
      return input;
  }
  return TERM_NONE;
}

// A row that is itself an input must fit whole, if the product is where it starts.
static Grid grid_of(const Heap *pre, const State *state, const Grid *product, bool starts_row) {
  for (int is_bounded = 1; is_bounded >= 0; is_bounded--)
    for (int side = 0; side < 2; side++) {
      Term width = find_input(pre, state, product->sides[!side], false);
      Term rows = width ? find_input(pre, state, product->sides[side], is_bounded) : TERM_NONE;
      if (rows) return (Grid){{term_plus(rows, !is_bounded && starts_row), width}, TERM_ZERO};
    }
  return (Grid){0};
}

Grid grid_of_newest_product(const Heap *pre, const State *state) {
  return state->products->area ? grid_of(pre, state, state->products, false) : (Grid){0};
}

// Sets how many elements there are at each place, as a pixel has three.
static Grid grid_of_failure(const Heap *pre, const State *failure, Term length, Num *depth) {
  Term fact = failure->obstacle.fact;
  for (int i = 0; i < MOST_PRODUCTS && failure->products[i].area; i++) {
    Num weight = num_negate(term_coefficient(fact, failure->products[i].area));
    if (num_sign(weight) <= 0) continue;
    *depth = num_negate(num_floor_divide(weight, num_negate(term_coefficient(fact, length))));
    return grid_of(pre, failure, &failure->products[i], true);
  }
  return grid_of_newest_product(pre, failure);
}

static bool assume_grid(Arena *arena, Heap *pre, const State *failure, Grid fallback) {
  if (failure->obstacle.need != NEED_FACT || failure->obstacle.property != PROPERTY_MEMORY)
    return false;
  for (int i = 0; i < pre->slots.count; i++)
    vec_each (chunk, &pre->chunks) {
      Term length = pre->slots.items[i].term, now = failure->heap.slots.items[i].term;
      if (chunk->grid.area || chunk->nonzero || !length || !now ||
          !term_mentions(chunk->size, length) ||
          num_sign(term_coefficient(failure->obstacle.fact, now)) <= 0)
        continue;
      Num depth = num(1);
      Grid grid = grid_of_failure(pre, failure, now, &depth);
      if (!grid.area) grid = fallback;
      if (!grid.area) return false;
      TermMap scaled = {0};
      term_map_set(arena, &scaled, length, term_scale(depth, length));
      heap_substitute(pre, &scaled);
      pre->slots.items[i].term = grid.area = length;
      chunk->grid = grid;
      return true;
    }
  return false;
}

bool grids_assume(Arena *arena, Heap *pre, const Analysis *analysis) {
  Heap changed = heap_copy(arena, pre);
  bool has_changed = false;
  vec_each (failure, &analysis->failures)
    has_changed |= assume_grid(arena, &changed, *failure, analysis->hoisted);
  vec_each (failure, &analysis->first_failures)
    has_changed |= assume_grid(arena, &changed, *failure, analysis->hoisted);
  if (has_changed) *pre = changed;
  return has_changed;
}
