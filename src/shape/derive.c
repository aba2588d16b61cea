#include "shape/derive.h"

#include "exec/start.h"
#include "heap/elements.h"
#include "heap/predicate.h"
#include "ir/flow.h"
#include "shape/classes.h"
#include "shape/levels.h"
#include "shape/naming.h"

enum { MOST_CHUNKS = 200 };

typedef struct {
  Arena *arena;
  const Task *task;
  Reading reading;
  bool allocates;
  Precondition *result;
  int chunks;
  Predicates nullable_elements;
} Deriver;

// The chunk that holds a reference, in the heap that is being built.
typedef struct {
  Heap *heap;
  bool is_outermost;
  Term owner;
  const Chunk *chunk;
  int64_t low;
} Site;

bool function_allocates(const Task *task) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions)
    if (program->functions.items[*index]->intrinsic == INTRINSIC_MALLOC) return true;
  return false;
}

static bool is_nullable(Deriver *d, const Reference *reference, const Class *holder) {
  const PointerUse *use = &reference->pointer;
  const Class *target = reference->target;
  if (use->is_asserted && !(holder && holder->is_recursive)) return false;
  // free accepts null.
  if (!use->is_tested)
    return target->memory.is_freed && target->memory.reads.count == 0 && !target->is_recursive &&
           !target->memory.is_array && holder;
  if (use->is_tested_here || (holder && holder->is_recursive)) return true;
  if (target->memory.is_accessed || use->is_called)
    d->result->choices |= READING_CALLEES_TESTS_IGNORED;
  return !(d->reading & READING_CALLEES_TESTS_IGNORED);
}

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

static Term field_value(const Site *site, int64_t offset) {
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

static void add_cells(Deriver *d, const Site *site, const Class *class, Chunk *chunk, int64_t low) {
  const MemoryUse *use = &class->memory;
  int64_t header = !use->is_array                                      ? INT64_MAX
                   : use->layout && use->layout->kind == LAYOUT_STRUCT ? use->layout->size
                                                                       : 0;
  vec_each (read, &use->reads) {
    if (read->offset >= header || read->offset < low ||
        (site->is_outermost && !class->is_recursive && lies_in_column(class, read->offset)))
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
    if (site->is_outermost || has_terminator)
      vec_push(d->arena, &site->heap->facts,
               term_le(chunk.size, term_number(scalar_max(distance))));
    if (!is_array_of_structs) add_cells(d, site, class, &chunk, use->low);
    if (has_terminator && element == 1) chunk.nonzero = term_plus(chunk.size, -1);
    if (has_terminator)
      vec_push(d->arena, &chunk.cells,
               (Cell){term_plus(chunk.size, -element), {TERM_ZERO, false}, terminator, 0});
  } else {
    add_cells(d, site, class, &chunk, use->low);
  }
  if (use->is_read_in_bulk || (use->is_array && use->reads.count)) chunk.filled = chunk.size;
  return chunk;
}

static void add_reference(Deriver *d, const Site *site, const Class *holder,
                          const Reference *reference, Term pointer);
static const Predicate *class_predicate(Deriver *d, Class *class);

static const Reference *find_back_link(Deriver *d, const Class *class) {
  const Reference *back = NULL;
  vec_each (field, &class->fields)
    if (field->target == class && !field->pointer.is_walked && !field->skips &&
        !field->pointer.variant)
      back = field;
  if (back != NULL) d->result->choices |= READING_NO_BACK_LINKS;
  return !(d->reading & READING_NO_BACK_LINKS) ? back : NULL;
}

static void add_instance(Deriver *d, Heap *heap, Class *class, Term pointer, Term before,
                         Term end) {
  const Predicate *predicate = class_predicate(d, class);
  Instance instance = {{predicate, .arguments = {pointer, before}},
                       .size = term_fresh(SORT_INTEGER)};
  if (end) instance.hole = (Call){predicate, .arguments = {end, term_fresh(SORT_POINTER)}};
  vec_push(d->arena, &heap->instances, instance);
}

// The offset of the field that must not be 0 for a link to be followed, or -1. Only a link that
// could otherwise never end needs one.
static int64_t guard_of(const Class *class, const Reference *field) {
  bool needs_guard = class->is_recursive && field->target == class && !field->pointer.is_tested;
  for (int i = class->memory.reads.count - 1; i >= 0 && needs_guard; i--) {
    int64_t offset = class->memory.reads.items[i].offset;
    if (offset >= 0 && offset < 64 && field->pointer.guards >> offset & 1) return offset;
  }
  return -1;
}

// How a node treats its links to its own class.
typedef struct {
  Term ring_end;          // they lead back to here
  Term before;            // what its back link holds
  const Unknown *only_as; // if given, they own nothing unless they were followed from here
  bool has_guards;
  uint64_t zero_guards; // by offset
  const Tags *tag;      // if given, the values of its tag, which all have the same links
} Links;

static bool is_active(const Reference *field, Links links) {
  const Tags *own = &field->pointer.tags;
  return !links.tag || !own->values || own->offset != links.tag->offset ||
         own->values & links.tag->values;
}

static bool was_followed(const Unknown *holder, int64_t offset) {
  vec_each (child, &holder->children)
    if ((*child)->offset == offset && (*child)->memory.is_accessed) return true;
  return false;
}

static Term bound_of_array(const Reference *bound, Term start) {
  const Layout *element = bound->target->memory.layout;
  return term_add_scaled(start, num(element ? element->size : 1), term_fresh(SORT_INTEGER));
}

static void add_fields(Deriver *d, const Site *site, Class *class, Links links) {
  vec_each (field, &class->fields) {
    Term start =
        field->anchor && site->is_outermost ? field_value(site, field->anchor->offset) : TERM_NONE;
    vec_each (cell, &site->chunk->cells)
      if (start && term_is_variable(start) && cell->offset == term_int(field->offset - site->low))
        cell->value.term = bound_of_array(field, start);
  }
  vec_each (field, &class->fields) {
    Term value = field_value(site, field->offset);
    if (!value || value == TERM_ZERO || field == find_back_link(d, class) || field->skips ||
        !is_active(field, links))
      continue;
    if (field->target != class) {
      add_reference(d, site, class, field, value);
      continue;
    }
    if (links.only_as && !was_followed(links.only_as, field->offset)) continue;
    add_instance(d, site->heap, class, value, site->owner, links.ring_end);
    if (links.tag ? !field->pointer.is_tested : links.has_guards && guard_of(class, field) >= 0)
      vec_push(d->arena, &site->heap->facts, term_ne(value, TERM_ZERO));
  }
}

static Cell *cell_at(const Chunk *chunk, const Class *class, int64_t offset) {
  vec_each (cell, &chunk->cells)
    if (cell->offset == term_int(offset - class->memory.low)) return cell;
  return NULL;
}

static void apply_guards(Deriver *d, Heap *heap, Chunk *chunk, const Class *class,
                         uint64_t zero_guards) {
  vec_each (field, &class->fields) {
    int64_t offset = guard_of(class, field);
    Cell *guard = offset < 0 ? NULL : cell_at(chunk, class, offset);
    if (!guard) continue;
    if (zero_guards >> offset & 1) {
      guard->value.term = TERM_ZERO;
      cell_at(chunk, class, field->offset)->value.term = TERM_NONE;
      continue;
    }
    if (!guard->value.term)
      guard->value.term =
          term_fresh(guard->type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER);
    terms_add(d->arena, &heap->facts, term_ne(guard->value.term, TERM_ZERO));
  }
}

// Only the pointers that go with the tag are asked for.
static void apply_tag(Deriver *d, Heap *heap, Chunk *chunk, const Class *class, Links links) {
  for (int i = chunk->cells.count - 1; i >= 0; i--) {
    bool is_link = false, is_used = false;
    vec_each (field, &class->fields) {
      if (chunk->cells.items[i].offset != term_int(field->offset - class->memory.low)) continue;
      is_link |= chunk->cells.items[i].type.kind == SCALAR_POINTER;
      is_used |= is_active(field, links);
    }
    bool is_pointer = chunk->cells.items[i].type.kind == SCALAR_POINTER;
    if (is_pointer ? is_link && !is_used : is_used) vec_remove(&chunk->cells, i);
  }
  Cell *cell = cell_at(chunk, class, links.tag->offset);
  bool is_open = tags_have(links.tag->values, OTHER_TAGS);
  if (cell && is_open) cell->value.term = term_fresh(SORT_INTEGER);
  for (int tag = 0; cell && tag < OTHER_TAGS; tag++)
    if (is_open && !tags_have(links.tag->values, tag))
      vec_push(d->arena, &heap->facts, term_ne(cell->value.term, term_int(tag)));
    else if (!is_open && tags_have(links.tag->values, tag)) cell->value.term = term_int(tag);
}

static void add_elements(Deriver *d, const Class *array, const Chunk *chunk, Term start) {
  vec_each (field, &array->fields) {
    Column column = field->pointer.column;
    if (!column.stride || !field->target->memory.is_accessed || field->target == array) continue;
    Predicate *element = (Predicate *)class_predicate(d, field->target);
    if (element->arity != 1) continue;
    if (!element->array)
      predicate_add_array(d->arena, element, machine_pointer_type(d->task->machine));
    bool ends_in_null = !column.bytes && chunk->cells.count;
    Term first = term_plus(start, column.first),
         bytes = column.bytes ? term_int(column.bytes)
                              : term_plus(chunk->size, -ends_in_null * column.stride);
    vec_push(
        d->arena, &d->result->heap.instances,
        elements_between(predicate_array(element, column.stride), first, term_add(first, bytes)));
    if (!ends_in_null && is_nullable(d, field, array))
      vec_push(d->arena, &d->nullable_elements, element);
  }
}

static void add_node(Deriver *d, const Site *outer, Class *class, Term pointer, Links links) {
  if (d->chunks++ > MOST_CHUNKS) return;
  Chunk chunk = new_chunk(d, outer, class, pointer);
  const Reference *back = find_back_link(d, class);
  Cell *back_cell = back ? cell_at(&chunk, class, back->offset) : NULL;
  if (back_cell && links.before) back_cell->value.term = links.before;
  if (links.has_guards) apply_guards(d, outer->heap, &chunk, class, links.zero_guards);
  if (links.tag) apply_tag(d, outer->heap, &chunk, class, links);
  vec_push(d->arena, &outer->heap->chunks, chunk);
  if (outer->is_outermost && !class->is_recursive) add_elements(d, class, &chunk, pointer);
  add_fields(d, &(Site){outer->heap, outer->is_outermost, pointer, &chunk, class->memory.low},
             class, links);
}

static void add_rule(Deriver *d, Class *class, bool is_empty, uint64_t zero_guards,
                     const Tags *tag) {
  Heap rule = {0};
  Term root = is_empty ? TERM_ZERO : term_fresh(SORT_POINTER), before = term_fresh(SORT_POINTER);
  vec_push(d->arena, &rule.slots, (Value){root, false});
  if (class->predicate->arity > 1) vec_push(d->arena, &rule.slots, (Value){before, false});
  if (!is_empty)
    add_node(d, &(Site){.heap = &rule}, class, root,
             (Links){TERM_NONE, before, NULL, !tag, zero_guards, tag});
  vec_push(d->arena, &class->predicate->rules, rule);
}

// A tag is needed by a link that could otherwise never end, and by a member of a union. One that is
// only told from 0 is a guard.
static const Tags *find_tag(const Class *class) {
  vec_each (field, &class->fields) {
    const Tags *tags = &field->pointer.tags;
    if (tags->values &&
        (field->pointer.variant ||
         (field->target == class && !field->pointer.is_tested && tags->values != ~(TagSet)1)))
      return tags;
  }
  return NULL;
}

// A rule for the other tags with all those that have the same links, and one for each of the rest.
static bool add_tagged_rules(Deriver *d, Class *class) {
  const Tags *first = find_tag(class);
  if (!first) return false;
  Tags others = {~(TagSet)0, first->offset};
  vec_each (field, &class->fields) {
    const Tags *own = &field->pointer.tags;
    if (own->values && own->offset == first->offset)
      others.values &= tags_have(own->values, OTHER_TAGS) ? own->values : ~own->values;
  }
  for (int tag = 0; tag < OTHER_TAGS; tag++)
    if (!tags_have(others.values, tag))
      add_rule(d, class, false, 0, &(Tags){(TagSet)1 << tag, first->offset});
  add_rule(d, class, false, 0, &others);
  return true;
}

static void add_levels(Deriver *d, Class *class, const Reference *link) {
  vec_each (field, &class->fields) {
    if (link->end.kind != END_SIBLING || link->end.place != field->offset || !field->skips ||
        d->chunks++ > MOST_CHUNKS)
      continue;
    class->predicate =
        levels_add(d->arena, class->predicate, term_int(field->offset - class->memory.low),
                   machine_pointer_type(d->task->machine));
    vec_push(d->arena, &d->result->predicates, class->predicate);
    add_levels(d, class, field);
  }
}

static const Predicate *class_predicate(Deriver *d, Class *class) {
  if (class->predicate) return class->predicate;
  class->predicate = arena_one(d->arena, Predicate);
  class->predicate->arity = find_back_link(d, class) ? 2 : 1;
  vec_push(d->arena, &d->result->predicates, class->predicate);
  add_rule(d, class, true, 0, NULL);
  if (add_tagged_rules(d, class)) return class->predicate;
  uint64_t guards = 0;
  vec_each (field, &class->fields)
    if (guard_of(class, field) >= 0) guards |= (uint64_t)1 << guard_of(class, field);
  // A rule for each subset of the guards.
  for (uint64_t zero = guards; d->chunks <= MOST_CHUNKS; zero = (zero - 1) & guards) {
    add_rule(d, class, false, zero, NULL);
    if (zero == 0) break;
  }
  vec_each (field, &class->fields)
    if (field->target == class && !field->skips && class->predicate->arity == 1)
      add_levels(d, class, field);
  return class->predicate;
}

// The node of a tree with any number of children, unlike its children, has no claim to its
// siblings.
static bool splits_root(Deriver *d, const Reference *argument) {
  bool ignores_link = false, follows_link = false;
  vec_each (field, &argument->target->fields)
    if (field->target == argument->target && field->pointer.is_walked)
      *(was_followed(argument->unknown, field->offset) ? &follows_link : &ignores_link) = true;
  if (!ignores_link || !follows_link) return false;
  d->result->choices |= READING_WHOLE_ROOTS;
  return !(d->reading & READING_WHOLE_ROOTS);
}

static Term end_pointer(const Deriver *d, const Site *site, End end) {
  Term pointer = TERM_NONE;
  if (end.kind == END_OWNER) pointer = site->owner;
  if (end.kind == END_SIBLING) pointer = field_value(site, end.place);
  if (end.kind == END_ARGUMENT && site->is_outermost)
    pointer = d->result->heap.slots.items[end.place].term;
  return pointer ? term_plus(pointer, end.offset) : TERM_NONE;
}

static void add_reference(Deriver *d, const Site *site, const Class *holder,
                          const Reference *reference, Term pointer) {
  Class *class = reference->target;
  bool nullable = is_nullable(d, reference, holder);
  Term not_null = term_ne(pointer, TERM_ZERO), end = end_pointer(d, site, reference->end);
  if (reference->pointer.is_called)
    vec_push(d->arena, &site->heap->facts, term_callback(pointer, reference->pointer.presumed));
  if (!class->memory.is_accessed) {
    if (!nullable && (reference->pointer.is_called || reference->pointer.is_asserted))
      vec_push(d->arena, &site->heap->facts, not_null);
  } else if (!holder && !nullable && !find_tag(class) && splits_root(d, reference)) {
    add_node(d, site, class, pointer, (Links){.only_as = reference->unknown});
  } else if (end) {
    add_instance(d, site->heap, class, pointer, end, end);
  } else if (reference->end.kind == END_ITSELF ||
             (!nullable && !class->is_recursive && !find_tag(class))) {
    add_node(d, site, class, pointer,
             (Links){.ring_end = class->is_recursive ? pointer : TERM_NONE});
  } else {
    add_instance(d, site->heap, class, pointer, TERM_ZERO, TERM_NONE);
    bool is_open = site->is_outermost && class->is_recursive && !reference->pointer.is_asserted;
    if (class->is_recursive) d->result->choices |= READING_SINGLE_NODES;
    if (is_open && !nullable) d->result->choices |= READING_OPEN_LENGTHS;
    if (!nullable && !(is_open && (d->reading & READING_OPEN_LENGTHS)))
      vec_push(d->arena, &site->heap->facts, not_null);
  }
}

static Term non_null_fact(const Instance *instance) {
  return term_ne(instance->head.arguments[0], TERM_ZERO);
}

static bool allows_null(const Heap *heap, const Predicate *predicate) {
  vec_each (instance, &heap->instances)
    if (instance->head.predicate == predicate &&
        !terms_contain(&heap->facts, non_null_fact(instance)))
      return true;
  return false;
}

static void drop_non_null_facts(Heap *heap, const Predicate *predicate) {
  vec_each (instance, &heap->instances)
    for (int i = heap->facts.count - 1; i >= 0 && instance->head.predicate == predicate; i--)
      if (heap->facts.items[i] == non_null_fact(instance)) vec_remove(&heap->facts, i);
}

// A predicate that is never applied to null needs neither that rule nor the facts that say so.
static void drop_unused_null_rule(const Deriver *d, Predicate *predicate) {
  Precondition *pre = d->result;
  bool is_used = allows_null(&pre->heap, predicate);
  vec_each (element, &d->nullable_elements) is_used |= *element == predicate;
  vec_each (other, &pre->predicates)
    vec_each (rule, &(*other)->rules) is_used |= allows_null(rule, predicate);
  if (is_used) return;
  vec_remove(&predicate->rules, 0);
  drop_non_null_facts(&pre->heap, predicate);
  vec_each (other, &pre->predicates)
    vec_each (rule, &(*other)->rules) drop_non_null_facts(rule, predicate);
}

bool derive_precondition(Arena *arena, const Task *task, const Assumptions *assumptions,
                         Reading reading, Precondition *result) {
  *result = (Precondition){.heap = start_precondition(arena, task->machine, task->function)};
  Deriver d = {arena, task, reading, function_allocates(task), result, 0, {0}};
  int arguments = task->function->parameter_count;
  References roots = classes_form(arena, assumptions, arguments, !(reading & READING_SINGLE_NODES));
  Site top = {.heap = &result->heap, .is_outermost = true};
  for (int i = arguments; i < roots.count; i++) {
    Class *class = roots.items[i].target;
    Chunk *global = heap_chunk_at(&result->heap, assumptions->globals.items[i - arguments]);
    add_cells(&d, &top, class, global, 0);
    Chunk described = *global;
    add_elements(&d, class, &described, described.address);
    add_fields(&d, &(Site){&result->heap, true, described.address, &described, 0}, class,
               (Links){0});
  }
  for (int i = 0; i < arguments; i++) {
    const Unknown *anchor = roots.items[i].anchor;
    if (anchor && !roots.items[anchor->index].anchor)
      result->heap.slots.items[i].term =
          bound_of_array(&roots.items[i], result->heap.slots.items[anchor->index].term);
  }
  for (int i = 0; i < arguments; i++)
    if (term_root(result->heap.slots.items[i].term))
      add_reference(&d, &top, NULL, &roots.items[i], result->heap.slots.items[i].term);
  vec_each (predicate, &result->predicates) drop_unused_null_rule(&d, (Predicate *)*predicate);
  vec_each (predicate, &result->predicates)
    if (!predicate_finish(arena, *predicate)) return false;
  vec_each (instance, &result->heap.instances)
    if (!predicate_finish(arena, instance->head.predicate)) return false;
  name_predicates(arena, &result->predicates);
  return d.chunks <= MOST_CHUNKS;
}
