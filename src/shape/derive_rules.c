// The rules of the predicate of a class: one for each way that its links can be.
#include "shape/deriver.h"
#include "shape/levels.h"

const Reference *derive_find_back_link(Deriver *d, const Class *class) {
  vec_each (field, &class->fields)
    if (field->pointer.back.leads_back) return field;
  const Reference *back = NULL;
  vec_each (field, &class->fields)
    if (field->target == class && !field->pointer.is_walked && !field->skips &&
        !field->pointer.variant && !field->pointer.column.stride)
      back = field;
  if (back != NULL) d->result->choices |= READING_NO_BACK_LINKS;
  return !(d->reading & READING_NO_BACK_LINKS) ? back : NULL;
}

int64_t derive_guard_of(const Class *class, const Reference *field) {
  bool needs_guard = class->is_recursive && field->target == class && !field->pointer.is_tested &&
                     !field->pointer.column.stride;
  vec_each (other, &class->fields) needs_guard &= !other->pointer.back.leads_back;
  for (int i = class->memory.reads.count - 1; i >= 0 && needs_guard; i--) {
    int64_t offset = class->memory.reads.items[i].offset;
    if (offset >= 0 && offset < 64 && field->pointer.guards >> offset & 1) return offset;
  }
  return -1;
}

bool derive_is_active(const Reference *field, Links links) {
  const Tags *own = &field->pointer.tags;
  return !links.tag || !own->values || own->offset != links.tag->offset ||
         own->values & links.tag->values;
}

void derive_apply_guards(Deriver *d, Heap *heap, Chunk *chunk, const Class *class,
                         uint64_t zero_guards) {
  vec_each (field, &class->fields) {
    int64_t offset = derive_guard_of(class, field);
    Cell *guard = offset < 0 ? NULL : derive_cell_at(chunk, class, offset);
    if (!guard) continue;
    if (zero_guards >> offset & 1) {
      guard->value.term = TERM_ZERO;
      derive_cell_at(chunk, class, field->offset)->value.term = TERM_NONE;
      continue;
    }
    if (!guard->value.term)
      guard->value.term =
          term_fresh(guard->type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER);
    terms_add(d->arena, &heap->facts, term_ne(guard->value.term, TERM_ZERO));
  }
}

void derive_apply_tag(Deriver *d, Heap *heap, Chunk *chunk, const Class *class, Links links) {
  for (int i = chunk->cells.count - 1; i >= 0; i--) {
    bool is_link = false, is_used = false;
    vec_each (field, &class->fields) {
      if (chunk->cells.items[i].offset != term_int(field->offset - class->memory.low)) continue;
      is_link |= chunk->cells.items[i].type.kind == SCALAR_POINTER;
      is_used |= derive_is_active(field, links);
    }
    bool is_pointer = chunk->cells.items[i].type.kind == SCALAR_POINTER;
    if (is_pointer ? is_link && !is_used : is_used) vec_remove(&chunk->cells, i);
  }
  Cell *cell = derive_cell_at(chunk, class, links.tag->offset);
  bool is_open = tags_have(links.tag->values, OTHER_TAGS);
  if (cell && is_open) cell->value.term = term_fresh(SORT_INTEGER);
  for (int tag = 0; cell && tag < OTHER_TAGS; tag++)
    if (is_open && !tags_have(links.tag->values, tag))
      vec_push(d->arena, &heap->facts, term_ne(cell->value.term, term_int(tag)));
    else if (!is_open && tags_have(links.tag->values, tag)) cell->value.term = term_int(tag);
}

static void add_rule(Deriver *d, Class *class, bool is_empty, Links kind) {
  Heap rule = {0};
  Term root = is_empty ? TERM_ZERO : term_fresh(SORT_POINTER), before = term_fresh(SORT_POINTER);
  vec_push(d->arena, &rule.slots, (Value){root, false});
  if (class->predicate->arity > 1) vec_push(d->arena, &rule.slots, (Value){before, false});
  if (!is_empty)
    derive_node(d, &(Site){.heap = &rule}, class, root,
                (Links){TERM_NONE, before, NULL, !kind.tag, kind.zero_guards, kind.lacks_arrays,
                        .tag = kind.tag});
  vec_push(d->arena, &class->predicate->rules, rule);
}

const Tags *derive_find_tag(const Class *class) {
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
  const Tags *first = derive_find_tag(class);
  if (!first) return false;
  Tags others = {~(TagSet)0, first->offset};
  vec_each (field, &class->fields) {
    const Tags *own = &field->pointer.tags;
    if (own->values && own->offset == first->offset)
      others.values &= tags_have(own->values, OTHER_TAGS) ? own->values : ~own->values;
  }
  for (int tag = 0; tag < OTHER_TAGS; tag++)
    if (!tags_have(others.values, tag))
      add_rule(d, class, false, (Links){.tag = &(Tags){(TagSet)1 << tag, first->offset}});
  add_rule(d, class, false, (Links){.tag = &others});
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

const Predicate *derive_class_predicate(Deriver *d, Class *class) {
  if (class->predicate) return class->predicate;
  class->predicate = arena_one(d->arena, Predicate);
  class->predicate->arity = derive_find_back_link(d, class) ? 2 : 1;
  vec_push(d->arena, &d->result->predicates, class->predicate);
  add_rule(d, class, true, (Links){0});
  if (add_tagged_rules(d, class)) return class->predicate;
  bool has_counts = false;
  vec_each (field, &class->fields) has_counts |= derive_is_counted(field);
  if (has_counts && class->is_recursive) add_rule(d, class, false, (Links){.lacks_arrays = true});
  uint64_t guards = 0;
  vec_each (field, &class->fields)
    if (derive_guard_of(class, field) >= 0) guards |= (uint64_t)1 << derive_guard_of(class, field);
  // A rule for each subset of the guards.
  for (uint64_t zero = guards; d->chunks <= MOST_CHUNKS; zero = (zero - 1) & guards) {
    add_rule(d, class, false, (Links){.zero_guards = zero});
    if (zero == 0) break;
  }
  vec_each (field, &class->fields)
    if (field->target == class && !field->skips && class->predicate->arity == 1)
      add_levels(d, class, field);
  return class->predicate;
}
