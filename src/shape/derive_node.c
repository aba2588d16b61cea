// The chunk of one node, with its cells and the arrays in it.
#include "heap/elements.h"
#include "heap/predicate.h"
#include "logic/heap_print.h"
#include "shape/conventions.h"
#include "shape/deriver.h"

// The type of the 0 that ends the array, or one of no bits.
static Scalar find_terminator(Deriver *d, const Class *class) {
  const MemoryUse *use = &class->memory;
  const Layout *element = use->layout;
  if (!use->is_array || (element && element->kind == LAYOUT_STRUCT)) return (Scalar){0};
  vec_each (field, &class->fields) {
    if (!field->pointer.is_tested || !field->pointer.column.stride) continue;
    d->result->choices |= READING_POINTERS_END_IN_NULL;
    if (d->reading & READING_POINTERS_END_IN_NULL) return machine_pointer_type(d->task->machine);
  }
  if (use->terminator.bits && use->terminator.bits % 8 == 0 &&
      use->terminator.kind != SCALAR_FLOAT) {
    d->result->choices |= READING_NO_STRINGS;
    return d->reading & READING_NO_STRINGS ? (Scalar){0} : use->terminator;
  }
  if (!element || element->kind != LAYOUT_SCALAR || element->scalar.bits != 8 ||
      !(use->is_read_in_bulk || use->reads.count))
    return (Scalar){0};
  d->result->choices |= READING_ALL_STRINGS;
  return d->reading & READING_ALL_STRINGS ? element->scalar : (Scalar){0};
}

Term derive_field_value(const Site *site, int64_t offset) {
  vec_each (cell, &site->chunk->cells)
    if (cell->offset == term_int(offset - site->low) && cell->type.kind == SCALAR_POINTER)
      return cell->value.term;
  return TERM_NONE;
}

static bool needs_name(const Class *class, int64_t offset) {
  vec_each (field, &class->fields)
    if (field->offset == offset && field->skips) return false;
  vec_each (field, &class->fields)
    if ((field->offset == offset && (field->target->memory.is_accessed ||
                                     field->pointer.is_called || field->pointer.is_asserted)) ||
        (field->end.kind == END_SIBLING && field->end.place == offset))
      return true;
  return false;
}

static bool lies_in_column(const Class *class, int64_t offset) {
  vec_each (field, &class->fields) {
    Column column = field->pointer.column;
    int64_t distance = offset - column.first;
    if (column.bytes && distance >= 0 && distance < column.bytes && distance % column.stride == 0)
      return true;
  }
  return false;
}

void derive_cells(Deriver *d, const Site *site, const Class *class, Chunk *chunk, int64_t low) {
  const MemoryUse *use = &class->memory;
  int64_t header = !use->is_array                                      ? INT64_MAX
                   : use->layout && use->layout->kind == LAYOUT_STRUCT ? use->layout->size
                                                                       : 0;
  vec_each (read, &use->reads) {
    if (read->offset >= header || read->offset < low || lies_in_column(class, read->offset))
      continue;
    bool is_pointer = read->type.kind == SCALAR_POINTER;
    bool is_named = (site->is_outermost && !class->is_recursive) ||
                    (is_pointer && needs_name(class, read->offset));
    Term value = is_named ? term_fresh(is_pointer ? SORT_POINTER : SORT_INTEGER) : TERM_NONE;
    vec_push(d->arena, &chunk->cells,
             (Cell){term_int(read->offset - low), {value, false}, read->type, read->shift});
  }
}

static Chunk new_chunk(Deriver *d, const Site *site, const Class *class, Term pointer) {
  const MemoryUse *use = &class->memory;
  bool is_heap = use->is_freed || (class->is_recursive && d->allocates);
  Chunk chunk = {term_plus(pointer, use->low), term_int(use->high - use->low), TERM_ZERO,
                 .storage = is_heap ? STORAGE_HEAP : STORAGE_BORROWED,
                 .layout = use->layout_offset == use->low ? use->layout : NULL};
  bool is_struct = use->layout && use->layout->kind == LAYOUT_STRUCT;
  Scalar terminator = find_terminator(d, class);
  bool has_terminator = terminator.bits > 0;
  if (use->is_array || (is_heap && !is_struct && !class->is_recursive)) {
    bool has_tail =
        is_struct && use->layout->fields.count && !vec_last(&use->layout->fields)->layout->size;
    int64_t element = has_terminator                              ? terminator.bits / 8
                      : use->is_array && use->layout && !has_tail ? use->layout->size
                                                                  : 1;
    int64_t least = has_terminator                ? element
                    : !use->is_array || is_struct ? use->high - use->low
                                                  : 0;
    chunk.size = term_scale(num(element), term_fresh(SORT_INTEGER));
    bool is_array_of_structs = use->is_array && is_struct && !has_tail;
    Scalar distance = {SCALAR_SIGNED, d->task->machine->program->pointer_bits};
    vec_push(d->arena, &site->heap->facts,
             term_le(term_int(is_array_of_structs ? 0 : least), chunk.size));
    if (site->is_outermost || use->is_array)
      vec_push(d->arena, &site->heap->facts,
               term_le(chunk.size, term_number(scalar_max(distance))));
    if (!is_array_of_structs) derive_cells(d, site, class, &chunk, use->low);
    if (has_terminator && element == 1) chunk.nonzero = term_plus(chunk.size, -1);
    if (has_terminator)
      vec_push(d->arena, &chunk.cells,
               (Cell){term_plus(chunk.size, -element), {TERM_ZERO, false}, terminator, 0});
  } else {
    derive_cells(d, site, class, &chunk, use->low);
  }
  if (use->is_read_in_bulk || (use->is_array && use->reads.count)) chunk.filled = chunk.size;
  return chunk;
}

bool derive_was_followed(const Unknown *holder, int64_t offset) {
  vec_each (child, &holder->children)
    if ((*child)->offset == offset && (*child)->memory.is_accessed) return true;
  return false;
}

Term derive_bound_of_array(const Reference *bound, Term start) {
  const Layout *element = bound->target->memory.layout;
  return term_add_scaled(start, num(element ? element->size : 1), term_fresh(SORT_INTEGER));
}

Cell *derive_cell_at(const Chunk *chunk, const Class *class, int64_t offset) {
  vec_each (cell, &chunk->cells)
    if (cell->offset == term_int(offset - class->memory.low)) return cell;
  return NULL;
}

bool derive_is_counted(const Reference *field) {
  return field->pointer.has_count && field->target->memory.is_array;
}

// No later step adds facts to a rule, so the array is tied to its count here.
static void add_counted_array(Deriver *d, const Site *site, const Class *holder,
                              const Reference *field, Links links) {
  Cell *count = derive_cell_at(site->chunk, holder, field->pointer.count_offset),
       *pointer = derive_cell_at(site->chunk, holder, field->offset);
  if (!count) return;
  if (links.lacks_arrays) {
    count->value.term = pointer->value.term = TERM_ZERO;
    return;
  }
  if (!count->value.term) count->value.term = term_fresh(SORT_INTEGER);
  derive_node(d, site, field->target, pointer->value.term, (Links){.count = count->value.term});
}

// `instance` hangs from the site's chunk, which is a header.
static void count_nodes(Deriver *d, const Site *site, const Instance *instance) {
  vec_each (cell, &site->chunk->cells) {
    if (!cell->value.term || !term_is_variable(cell->value.term) || term_root(cell->value.term) ||
        cell->type.kind == SCALAR_FLOAT || !term_is_constant(cell->offset) ||
        !conventions_name_length(layout_path(d->arena, site->chunk->layout,
                                             num_int64(term_constant(cell->offset)), cell->shift)))
      continue;
    d->result->choices |= READING_COUNTED_LISTS;
    if (!(d->reading & READING_COUNTED_LISTS)) return;
    vec_push(d->arena, &site->heap->facts, term_le(cell->value.term, instance->size));
    vec_push(d->arena, &site->heap->facts, term_le(instance->size, cell->value.term));
    return;
  }
}

void derive_fields(Deriver *d, const Site *site, Class *class, Links links) {
  bool is_counted = false;
  vec_each (field, &class->fields) {
    Term start = field->anchor && site->is_outermost
                     ? derive_field_value(site, field->anchor->offset)
                     : TERM_NONE;
    vec_each (cell, &site->chunk->cells)
      if (start && term_is_variable(start) && cell->offset == term_int(field->offset - site->low))
        cell->value.term = derive_bound_of_array(field, start);
  }
  vec_each (field, &class->fields) {
    Term value = derive_field_value(site, field->offset);
    if (!value || value == TERM_ZERO || field == derive_find_back_link(d, class) || field->skips ||
        !derive_is_active(field, links))
      continue;
    if (!site->is_outermost && derive_is_counted(field) && class->is_recursive) {
      add_counted_array(d, site, class, field, links);
      continue;
    }
    if (field->target != class) {
      int known = site->heap->instances.count;
      derive_reference(d, site, class, field, value);
      if (site->is_outermost && !is_counted && field->target->is_recursive &&
          site->heap->instances.count == known + 1) {
        count_nodes(d, site, vec_last(&site->heap->instances));
        is_counted = true;
      }
      continue;
    }
    if (links.only_as && !derive_was_followed(links.only_as, field->offset)) continue;
    const Reference *back = derive_find_back_link(d, class);
    bool shares = back && back->pointer.back.is_shared && links.before;
    derive_instance(d, site->heap, class, value,
                    shares ? links.before : derive_before(d, site, field, true, site->owner),
                    links.ring_end);
    if (links.tag ? !field->pointer.is_tested
                  : links.has_guards && derive_guard_of(class, field) >= 0)
      vec_push(d->arena, &site->heap->facts, term_ne(value, TERM_ZERO));
  }
}

void derive_elements(Deriver *d, Heap *heap, const Class *array, const Chunk *chunk, Term start,
                     Term used) {
  vec_each (field, &array->fields) {
    Column column = field->pointer.column;
    if (!column.stride || !field->target->memory.is_accessed) continue;
    Predicate *element = (Predicate *)derive_class_predicate(d, field->target);
    if (element->arity != 1) continue;
    predicate_add_array(d->arena, element, machine_pointer_type(d->task->machine));
    bool ends_in_null = !column.bytes && chunk->cells.count;
    Term first = term_plus(start, column.first),
         bytes =
             column.bytes ? term_int(column.bytes) : term_plus(used, -ends_in_null * column.stride);
    vec_push(
        d->arena, &heap->instances,
        elements_between(predicate_array(element, column.stride), first, term_add(first, bytes)));
    vec_last(&heap->instances)->size = term_fresh(SORT_INTEGER);
    if (!ends_in_null && derive_is_nullable(d, field, array))
      vec_push(d->arena, &d->nullable_elements, element);
  }
}

void derive_node(Deriver *d, const Site *outer, Class *class, Term pointer, Links links) {
  if (d->chunks++ > MOST_CHUNKS) return;
  Chunk chunk = new_chunk(d, outer, class, pointer);
  const Reference *back = derive_find_back_link(d, class);
  Cell *back_cell = back ? derive_cell_at(&chunk, class, back->offset) : NULL;
  if (back_cell && links.before) back_cell->value.term = links.before;
  if (links.has_guards) derive_apply_guards(d, outer->heap, &chunk, class, links.zero_guards);
  if (links.tag) derive_apply_tag(d, outer->heap, &chunk, class, links);
  vec_push(d->arena, &outer->heap->chunks, chunk);
  Term used = chunk.size;
  if (links.count && term_node(chunk.size)->count == 1) {
    used = term_scale(term_node(chunk.size)->monomials->coefficient, links.count);
    vec_push(d->arena, &outer->heap->facts, term_le(used, chunk.size));
  }
  derive_elements(d, outer->heap, class, &chunk, pointer, used);
  derive_fields(d, &(Site){outer->heap, outer->is_outermost, pointer, &chunk, class->memory.low},
                class, links);
}
