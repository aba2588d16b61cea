#include "exec/start.h"
#include "heap/elements.h"
#include "heap/predicate.h"
#include "ir/flow.h"
#include "shape/conventions.h"
#include "shape/deriver.h"
#include "shape/naming.h"

bool function_allocates(const Task *task) {
  const Program *program = task->machine->program;
  vec_each (index, &flow_reach(program, task->function)->functions)
    if (program->functions.items[*index]->intrinsic == INTRINSIC_MALLOC) return true;
  return false;
}

bool derive_is_nullable(Deriver *d, const Reference *reference, const Class *holder) {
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

void derive_instance(Deriver *d, Heap *heap, Class *class, Term pointer, Term before, Term end) {
  const Predicate *predicate = derive_class_predicate(d, class);
  Instance instance = {{predicate, .arguments = {pointer, before}},
                       .size = term_fresh(SORT_INTEGER)};
  if (end) instance.hole = (Call){predicate, .arguments = {end, term_fresh(SORT_POINTER)}};
  vec_push(d->arena, &heap->instances, instance);
}

// The node of a tree with any number of children, unlike its children, has no claim to its
// siblings.
static bool splits_root(Deriver *d, const Reference *argument) {
  bool ignores_link = false, follows_link = false;
  vec_each (field, &argument->target->fields)
    if (field->target == argument->target && field->pointer.is_walked)
      *(derive_was_followed(argument->unknown, field->offset) ? &follows_link : &ignores_link) =
          true;
  if (!ignores_link || !follows_link) return false;
  d->result->choices |= READING_WHOLE_ROOTS;
  return !(d->reading & READING_WHOLE_ROOTS);
}

static Term end_pointer(const Deriver *d, const Site *site, End end) {
  Term pointer = TERM_NONE;
  if (end.kind == END_OWNER) pointer = site->owner;
  if (end.kind == END_SIBLING) pointer = derive_field_value(site, end.place);
  if (end.kind == END_ARGUMENT && site->is_outermost)
    pointer = d->result->heap.slots.items[end.place].term;
  return pointer ? term_plus(pointer, end.offset) : TERM_NONE;
}

Term derive_before(Deriver *d, const Site *site, const Reference *field, bool is_inner,
                   Term otherwise) {
  const Reference *back = site->owner ? derive_find_back_link(d, field->target) : NULL;
  if (!back || !back->pointer.back.leads_back) return otherwise;
  // The first node of a list may have no link to its head, where the others lead back.
  bool leads_here = is_inner;
  vec_each (link, &field->unknown->children) leads_here |= (*link)->pointer.back.leads_back;
  return leads_here ? term_plus(site->owner, field->offset - back->pointer.back.gap) : otherwise;
}

void derive_reference(Deriver *d, const Site *site, const Class *holder, const Reference *reference,
                      Term pointer) {
  Class *class = reference->target;
  bool nullable = derive_is_nullable(d, reference, holder);
  Term not_null = term_ne(pointer, TERM_ZERO), end = end_pointer(d, site, reference->end);
  if (reference->pointer.is_called)
    vec_push(d->arena, &site->heap->facts, term_callback(pointer, reference->pointer.presumed));
  if (!class->memory.is_accessed) {
    if (!nullable && (reference->pointer.is_called || reference->pointer.is_asserted))
      vec_push(d->arena, &site->heap->facts, not_null);
  } else if (!holder && !nullable && !derive_find_tag(class) && splits_root(d, reference)) {
    derive_node(d, site, class, pointer, (Links){.only_as = reference->unknown});
  } else if (end) {
    derive_instance(d, site->heap, class, pointer, end, end);
  } else if (reference->end.kind == END_ITSELF ||
             (!nullable && !class->is_recursive && !derive_find_tag(class))) {
    derive_node(d, site, class, pointer,
                (Links){.ring_end = class->is_recursive ? pointer : TERM_NONE,
                        .before = derive_before(d, site, reference, false, TERM_NONE)});
  } else {
    derive_instance(d, site->heap, class, pointer,
                    derive_before(d, site, reference, false, TERM_ZERO), TERM_NONE);
    bool is_open = site->is_outermost && class->is_recursive && !reference->pointer.is_asserted;
    if (class->is_recursive) d->result->choices |= READING_SINGLE_NODES;
    if (is_open && !nullable) d->result->choices |= READING_OPEN_LENGTHS;
    if (!nullable && !(is_open && (d->reading & (READING_OPEN_LENGTHS | READING_COUNTED_LISTS))))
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
  *result = (Precondition){.heap = start_precondition(arena, task->machine, task->function),
                           .reading = reading};
  Deriver d = {arena, task, reading, function_allocates(task), result, 0, {0}};
  int arguments = task->function->parameter_count;
  References roots = classes_form(arena, assumptions, arguments,
                                  !(reading & (READING_SINGLE_NODES | READING_SEPARATE_HEADS)));
  Site top = {.heap = &result->heap, .is_outermost = true};
  for (int i = arguments; i < roots.count; i++) {
    Class *class = roots.items[i].target;
    Chunk *global = heap_chunk_at(&result->heap, assumptions->globals.items[i - arguments]);
    derive_cells(&d, &top, class, global, 0);
    Chunk described = *global;
    derive_elements(&d, &result->heap, class, &described, described.address, described.size);
    derive_fields(&d, &(Site){&result->heap, true, described.address, &described, 0}, class,
                  (Links){0});
  }
  for (int i = 0; i < arguments; i++) {
    const Unknown *anchor = roots.items[i].anchor;
    if (anchor && !roots.items[anchor->index].anchor)
      result->heap.slots.items[i].term =
          derive_bound_of_array(&roots.items[i], result->heap.slots.items[anchor->index].term);
  }
  for (int i = 0; i < arguments; i++)
    if (term_root(result->heap.slots.items[i].term))
      derive_reference(&d, &top, NULL, &roots.items[i], result->heap.slots.items[i].term);
  vec_each (predicate, &result->predicates) drop_unused_null_rule(&d, (Predicate *)*predicate);
  vec_each (predicate, &result->predicates)
    if (!predicate_finish(arena, *predicate)) return false;
  vec_each (instance, &result->heap.instances)
    if (!predicate_finish(arena, instance->head.predicate)) return false;
  vec_each (instance, &result->heap.instances)
    if (instance_is_array(instance) && !elements_are_counted(instance->head.predicate))
      instance->size = TERM_ZERO;
  name_predicates(arena, &result->predicates);
  Terms suggested =
      conventions_suggest(arena, task->function, &result->heap, reading & READING_CLOSED_RANGES);
  if (suggested.count)
    result->choices |= READING_CONVENTIONS |
                       (conventions_count_bounds(task->function) ? READING_CLOSED_RANGES : 0);
  for (int i = 0; i < suggested.count && reading & (READING_CONVENTIONS | READING_CLOSED_RANGES);
       i++)
    vec_push(arena, &result->heap.facts, suggested.items[i]);
  return d.chunks <= MOST_CHUNKS;
}
