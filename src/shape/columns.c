#include "shape/columns.h"

enum { MOST_ELEMENTS_KEPT_APART = 4 };

static bool is_long(Term bytes, int64_t stride) {
  return stride && term_le(bytes, term_int(MOST_ELEMENTS_KEPT_APART * stride)) != TERM_TRUE;
}

static Column column_in(int64_t start, int64_t stride, int64_t bytes, Term offset) {
  Num phase;
  if (!term_residue(term_plus(offset, -start), num(stride), &phase)) return (Column){0};
  return (Column){start + num_int64(phase), stride, bytes};
}

static Column column_in_member(const Layout *layout, int64_t start, Term offset) {
  if (layout->kind == LAYOUT_ARRAY && layout->size &&
      is_long(term_int(layout->size), layout->target->size))
    return column_in(start, layout->target->size, layout->size, offset);
  int64_t inside = num_int64(term_constant(offset)) - start;
  vec_each (field, &layout->fields)
    if (layout->kind == LAYOUT_STRUCT && inside >= field->offset &&
        inside < field->offset + field->layout->size)
      return column_in_member(field->layout, start + field->offset, offset);
  // An index such as `c - 'a'` hides which member is meant.
  vec_each (field, &layout->fields)
    if (layout->kind == LAYOUT_STRUCT && inside < 0 && !term_is_constant(offset) &&
        field->layout->kind == LAYOUT_ARRAY)
      return column_in_member(field->layout, start + field->offset, offset);
  return (Column){0};
}

Column column_at(const Layout *layout, bool is_array, Term offset) {
  if (!layout || term_root(offset) || !num_fits_int64(term_constant(offset))) return (Column){0};
  if (layout->kind == LAYOUT_ARRAY && !layout->size) return column_at(layout->target, true, offset);
  bool has_tail = layout->fields.count && !vec_last(&layout->fields)->layout->size;
  if (!is_array || has_tail || layout->kind == LAYOUT_ARRAY)
    return column_in_member(layout, 0, offset);
  return layout->size ? column_in(0, layout->size, 0, offset) : (Column){0};
}

Column column_of_pointer(const Layout *layout, bool is_array, Term offset, Scalar type) {
  Column column = column_at(layout, is_array, offset);
  return type.kind == SCALAR_POINTER && column.stride >= scalar_bytes(type, 0) ? column
                                                                               : (Column){0};
}

Column column_of_cell(const Chunk *chunk, const Cell *cell) {
  const Layout *layout = chunk->layout;
  if (!layout || cell->type.kind != SCALAR_POINTER) return (Column){0};
  Num rest;
  bool is_array = is_long(chunk->size, layout->size) &&
                  (layout->scalar.kind == SCALAR_POINTER ||
                   (term_residue(chunk->size, num(layout->size), &rest) && num_is(rest, 0)));
  return column_of_pointer(layout, is_array, cell->offset, cell->type);
}

bool column_is_selected(const Heap *heap, Column column, const Cell *cell) {
  vec_each (slot, &heap->slots)
    if (slot->term && !term_root(slot->term) &&
        term_plus(term_scale(num(column.stride), slot->term), column.first) == cell->offset)
      return true;
  return false;
}
