#include "shape/tags.h"

static const TagSet ALL = ~(TagSet)0;

static TagSet possible_values(const Heap *heap, Term variable) {
  TagSet values = ALL;
  vec_each (fact, &heap->facts) {
    const TermNode *node = term_node(*fact);
    if (node->count != 1 || node->monomials->variable != variable ||
        (node->kind != TERM_EQUATION && node->kind != TERM_DISEQUATION))
      continue;
    Num value = num_negate(node->constant);
    bool is_small = num_sign(value) >= 0 && num_compare(value, num(OTHER_TAGS)) < 0;
    TagSet bit = (TagSet)1 << (is_small ? num_int64(value) : OTHER_TAGS);
    if (node->kind == TERM_EQUATION) values &= bit;
    else if (is_small) values &= ~bit;
  }
  return values;
}

Tags tags_of_chunk(const Heap *heap, const Chunk *chunk) {
  Tags first = {0};
  vec_each (cell, &chunk->cells) {
    Term place = term_subtract(term_add(chunk->address, cell->offset), term_root(chunk->address));
    if (!cell->value.term || term_root(cell->value.term) || cell->shift || !term_is_constant(place))
      continue;
    Tags tags = {possible_values(heap, cell->value.term), num_int64(term_constant(place))};
    if (tags.values != ALL && (!first.values || tags.offset < first.offset)) first = tags;
  }
  return first;
}

Tags tags_unite(Tags a, Tags b) {
  TagSet values = a.values | b.values;
  return a.values && b.values && a.offset == b.offset && values != ALL ? (Tags){values, a.offset}
                                                                       : (Tags){0};
}

bool layout_has_union_at(const Layout *layout, int64_t offset) {
  if (!layout) return false;
  vec_each (field, &layout->fields)
    if (offset >= field->offset && offset < field->offset + field->layout->size &&
        layout_has_union_at(field->layout, offset - field->offset))
      return true;
  return layout->kind == LAYOUT_UNION;
}
