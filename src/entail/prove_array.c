// Goals that are arrays of owned pointers; see heap/elements.h.
#include "entail/matcher.h"
#include "heap/elements.h"
#include "heap/facts.h"

// Goes on with the slots after `first`, which is the start of what is wanted.
static bool solve_after(Search *search, const Instance *wanted, Instance first, const Goal *rest) {
  const Term *ends = first.head.arguments;
  Term end = resolve(search, wanted->head.arguments[1]);
  if (!term_is_open(end) && !heap_implies(search->left, term_le(ends[1], end))) return false;
  Instance *remainder = arena_one(search->arena, Instance);
  *remainder = elements_between(first.head.predicate, ends[1], end);
  remainder->size = term_subtract(wanted->size, first.size);
  return heap_implies(search->left, term_le(ends[0], ends[1])) &&
         match_with_step(search, (Step){STEP_JOIN_ELEMENTS, .first = first, .second = *remainder},
                         push_goal(search, (Goal){GOAL_INSTANCE, .instance = remainder}, rest));
}

static bool solve_by_element(Search *search, const Instance *wanted, const Chunk *chunk,
                             const Cell *cell, const Goal *rest) {
  const Predicate *array = wanted->head.predicate;
  Term address = term_add(chunk->address, cell->offset);
  if (!cell->value.term || cell->type.bits != array->slot.bits) return false;
  Instance *element = arena_one(search->arena, Instance), one = elements_one(array, address);
  *element = (Instance){{array->element, .arguments = {cell->value.term}},
                        .size = unifier_unknown(search->unifier, SORT_INTEGER)};
  if (elements_are_counted(array)) one.size = element->size;
  Goal *step = (Goal *)push_goal(search, (Goal){GOAL_STEP, .instance = element}, rest);
  step->step = arena_copy(search->arena, &(Step){STEP_ELEMENT, .first = one, .second = *element},
                          sizeof(Step));
  return solve_after(search, wanted, one, step);
}

// Null slots up to where something else starts.
static bool solve_by_nulls(Search *search, const Instance *wanted, Term until, const Goal *rest) {
  Term start = resolve(search, wanted->head.arguments[0]);
  Instance nulls = elements_between(wanted->head.predicate, start, until);
  if (term_is_open(start) || heap_implies(search->left, term_le(until, start)) ||
      !elements_own_nothing(search->left, &nulls))
    return false;
  Goal *step = (Goal *)push_goal(search, (Goal){.kind = GOAL_STEP}, rest);
  step->step = arena_copy(search->arena, &(Step){STEP_NO_ELEMENTS, .first = nulls}, sizeof(Step));
  return solve_after(search, wanted, nulls, step);
}

bool match_array(Search *search, const Instance *wanted, const Goal *rest) {
  Term start = resolve(search, wanted->head.arguments[0]);
  const Chunk *chunk = heap_chunk_at(search->left, term_root(start));
  UnifierMark mark = unifier_mark(search->unifier);
  for (int i = 0; chunk && i < search->left->instances.count; i++) {
    const Instance *found = &search->left->instances.items[i];
    if (search->instance_used[i] || found->head.predicate != wanted->head.predicate ||
        instance_root(found) != term_root(start))
      continue;
    search->instance_used[i] = true;
    if (unify(search, start, found->head.arguments[0]) &&
        (solve_after(search, wanted, *found, rest) ||
         (unify(search, wanted->head.arguments[1], found->head.arguments[1]) &&
          unify(search, wanted->size, found->size) && match_goals(search, rest))))
      return true;
    search->instance_used[i] = false;
    unifier_undo(search->unifier, mark);
  }
  for (int i = 0; chunk && i < chunk->cells.count; i++) {
    const Cell *cell = &chunk->cells.items[i];
    Term address = term_add(chunk->address, cell->offset);
    if (!term_is_open(start) && !elements_are_aligned(wanted->head.predicate, start, address) &&
        wanted->head.predicate != wanted->head.predicate->element->array)
      continue;
    if (unify(search, start, address)
            ? solve_by_element(search, wanted, chunk, cell, rest)
            : cell->value.term != TERM_ZERO && solve_by_nulls(search, wanted, address, rest))
      return true;
    unifier_undo(search->unifier, mark);
  }
  Instance none = *wanted;
  instance_visit(&none, resolve_in_place, search);
  bool is_open = term_is_open(none.head.arguments[0]) || term_is_open(none.head.arguments[1]);
  if ((is_open ? unify(search, start, none.head.arguments[1])
               : elements_own_nothing(search->left, &none)) &&
      unify(search, wanted->size, TERM_ZERO) &&
      match_with_step(search, (Step){STEP_NO_ELEMENTS, .first = *wanted}, rest))
    return true;
  unifier_undo(search->unifier, mark);
  return false;
}
