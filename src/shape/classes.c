#include "shape/classes.h"

typedef struct {
  Arena *arena;
  const Assumptions *assumptions;
  Class *classes; // by unknown
  References roots;
  int argument_count;
} Former;

static Class *leader(Class *class) {
  while (class->merged_into) class = class->merged_into;
  return class;
}

static Class *class_of(const Former *former, const Unknown *unknown) {
  return leader(&former->classes[unknown->index]);
}

static Reference *find_field(const Class *class, const Unknown *like) {
  vec_each (field, &class->fields)
    if (field->offset == like->offset && field->pointer.variant == like->pointer.variant)
      return field;
  return NULL;
}

// Equal predicates have equal predicates for their fields.
static void merge(Arena *arena, Class *a, Class *b) {
  a = leader(a);
  b = leader(b);
  if (a == b) return;
  b->merged_into = a;
  memory_use_merge(arena, &a->memory, &b->memory);
  vec_each (field, &b->fields) {
    Reference *own = find_field(leader(a), field->unknown);
    if (!own) {
      vec_push(arena, &leader(a)->fields, *field);
      continue;
    }
    pointer_use_merge(&own->pointer, field->pointer);
    merge(arena, own->target, field->target);
  }
}

bool class_leads_to(Arena *arena, const Class *from, const Class *to) {
  VEC(const Class *) seen = {0};
  vec_push(arena, &seen, from);
  for (int i = 0; i < seen.count; i++)
    vec_each (field, &seen.items[i]->fields) {
      const Class *target = leader(field->target);
      if (target == to) return true;
      bool is_seen = !target->memory.is_accessed;
      vec_each (known, &seen) is_seen |= *known == target;
      if (!is_seen) vec_push(arena, &seen, target);
    }
  return false;
}

static void mark_recursion(const Former *former) {
  for (int i = 0; i < former->assumptions->unknowns.count; i++) {
    Class *class = &former->classes[i];
    class->is_recursive = !class->merged_into && class_leads_to(former->arena, class, class);
  }
}

// Whether the predicate of `whole` can serve for `part`, which uses no link that it does not.
static bool can_reuse(const Class *whole, const Class *part) {
  const MemoryUse *a = &whole->memory, *b = &part->memory;
  if (!b->is_accessed || b->is_array || !a->layout || a->layout != b->layout || a->low != b->low)
    return false;
  vec_each (field, &part->fields) {
    const Reference *own = find_field(whole, field->unknown);
    const Class *target = leader(field->target);
    if (target->memory.is_accessed && target->memory.layout == a->layout &&
        !(own && leader(own->target)->memory.is_accessed))
      return false;
  }
  return true;
}

static void reuse_recursive_classes(const Former *former, bool for_single_nodes) {
  int count = former->assumptions->unknowns.count;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count && former->classes[i].is_recursive && !former->classes[i].merged_into;
         j++) {
      bool is_global = j >= former->argument_count && j < former->roots.count;
      if (i != j && !is_global && (for_single_nodes || former->classes[j].is_recursive) &&
          !former->classes[j].merged_into && can_reuse(&former->classes[i], &former->classes[j]))
        merge(former->arena, &former->classes[i], &former->classes[j]);
    }
}

static bool can_end_in_null(const Former *former, const Class *class) {
  vec_each (field, &class->fields)
    if (field->pointer.is_tested &&
        (field->target == class || class_leads_to(former->arena, field->target, class)))
      return true;
  return false;
}

static End end_of(const Former *former, const Unknown *first, Comparison comparison) {
  const Unknown *other = comparison.other;
  End end = {END_NONE, 0, comparison.offset};
  if (other == first) end.kind = END_ITSELF;
  else if (other == first->parent) end.kind = END_OWNER;
  else if (other->parent && other->parent == first->parent)
    end = (End){END_SIBLING, other->offset, comparison.offset};
  else if (other->index < former->argument_count)
    end = (End){END_ARGUMENT, other->index, comparison.offset};
  return end;
}

// A guard `x == y` that stops a traversal gives the base case of a structure with no null link.
static void find_end(Former *former, const Unknown *unknown) {
  const Class *class = class_of(former, unknown);
  if (!unknown->parent || class_of(former, unknown->parent) != class ||
      can_end_in_null(former, class))
    return;
  const Unknown *first = unknown;
  while (first->parent && class_of(former, first->parent) == class) first = first->parent;
  Reference *reference = first->parent ? find_field(class_of(former, first->parent), first)
                                       : &former->roots.items[first->index];
  vec_each (comparison, &unknown->comparisons) {
    End end = end_of(former, first, *comparison);
    if (end.kind > reference->end.kind) reference->end = end;
  }
}

// A walk along one link that stops at a sibling of where it started shows a skip list.
static void find_skip(const Former *former, const Unknown *unknown) {
  const Unknown *first = unknown->parent;
  if (!first || !first->parent || first->offset != unknown->offset) return;
  Class *class = class_of(former, unknown);
  vec_each (comparison, &unknown->comparisons) {
    const Unknown *other = comparison->other;
    if (other->parent != first->parent || other == first ||
        class_of(former, first->parent) != class || class_of(former, other) != class)
      continue;
    find_field(class, first)->end = (End){END_SIBLING, other->offset, 0};
    find_field(class, other)->skips = true;
  }
}

// A pointer that is never followed, but is compared with one into an array, is a bound of that
// array.
static const Unknown *find_anchor(const Unknown *unknown, int argument_count) {
  const Unknown *other = unknown->ordered_with;
  vec_each (comparison, &unknown->comparisons)
    if (!other && comparison->other->memory.is_array) other = comparison->other;
  if (!other || unknown->memory.is_accessed || other->parent != unknown->parent ||
      (!other->parent && other->index >= argument_count))
    return NULL;
  return other->memory.is_accessed || other->index < unknown->index ? other : NULL;
}

References classes_form(Arena *arena, const Assumptions *assumptions, int argument_count,
                        bool reuses) {
  Former former = {arena,
                   assumptions,
                   arena_array(arena, Class, assumptions->unknowns.count),
                   {0},
                   argument_count};
  vec_each (entry, &assumptions->unknowns) {
    const Unknown *unknown = *entry;
    Class *class = &former.classes[unknown->index];
    memory_use_merge(arena, &class->memory, &unknown->memory);
    Reference reference = {unknown->offset,
                           class,
                           unknown->pointer,
                           {END_NONE, 0, 0},
                           false,
                           unknown,
                           find_anchor(unknown, argument_count)};
    if (unknown->parent) vec_push(arena, &former.classes[unknown->parent->index].fields, reference);
    else vec_push(arena, &former.roots, reference);
  }
  vec_each (unknown, &assumptions->unknowns)
    vec_each (ancestor, &(*unknown)->repeats)
      if ((*ancestor)->parent || (*ancestor)->index < argument_count)
        merge(arena, &former.classes[(*ancestor)->index], &former.classes[(*unknown)->index]);
  mark_recursion(&former);
  reuse_recursive_classes(&former, reuses);
  mark_recursion(&former);
  for (int i = 0; i < assumptions->unknowns.count; i++)
    vec_each (field, &former.classes[i].fields) field->target = leader(field->target);
  vec_each (root, &former.roots) root->target = leader(root->target);
  // An index below 0 is for the numbers to rule out.
  for (int i = 0; i < assumptions->unknowns.count; i++)
    if (former.classes[i].memory.is_array) former.classes[i].memory.low = 0;
  vec_each (unknown, &assumptions->unknowns) {
    find_end(&former, *unknown);
    find_skip(&former, *unknown);
  }
  return former.roots;
}
