// Sets of locations.
#include "vc/c/term.h"

static FoTerm *is_in_range(Meaning meaning, FoTerm *number, const Acsl *range) {
  FoLogic *logic = meaning.theory->logic;
  const Acsl *low = range->parts.items[0], *high = range->parts.items[1];
  return fo_binary(logic, FO_AND,
                   low ? integer_relate(logic, RELATION_LE, term_integer(meaning, low), number)
                       : logic->truth,
                   high ? integer_relate(logic, RELATION_LE, number, term_integer(meaning, high))
                        : logic->truth);
}

Typed term_range(Meaning meaning, const Acsl *range) {
  FoLogic *logic = meaning.theory->logic;
  if (!meaning.ranges)
    reject(meaning.theory->rejection, range->position, "a range is not supported here");
  FoTerm *variable = fo_variable(logic, "index", logic->integer);
  FoTerm *condition = is_in_range(meaning, variable, range);
  vec_push(logic->arena, &meaning.ranges->variables, variable);
  meaning.ranges->condition = fo_binary(logic, FO_AND, meaning.ranges->condition, condition);
  return typed_number(variable);
}

static bool is_union(const Acsl *set) {
  return set->kind == ACSL_SET || acsl_is(set, ACSL_CALL, "\\union") ||
         acsl_is(set, ACSL_NAME, "\\empty");
}

static Meaning enter_comprehension(Meaning meaning, const Acsl *set, Ranges *ranges) {
  meaning = term_bind(meaning, set, &ranges->variables, &ranges->condition);
  ranges->condition = fo_binary(meaning.theory->logic, FO_AND, ranges->condition,
                                term_formula(meaning, set->parts.items[1]));
  return meaning;
}

FoTerm *term_is_member(Meaning meaning, Typed value, const Acsl *set) {
  FoLogic *logic = meaning.theory->logic;
  meaning.ranges = NULL;
  if (set->kind == ACSL_RANGE)
    return is_in_range(meaning, typed_integer(meaning, value, set->position), set);
  bool is_intersection = acsl_is(set, ACSL_CALL, "\\inter");
  if (is_union(set) || is_intersection) {
    FoTerm *result = is_intersection ? logic->truth : logic->falsity;
    vec_each (part, &set->parts)
      result = fo_binary(logic, is_intersection ? FO_AND : FO_OR, result,
                         term_is_member(meaning, value, *part));
    return result;
  }
  Ranges ranges = {.condition = logic->truth};
  if (set->kind == ACSL_SET_OF) {
    meaning = enter_comprehension(meaning, set, &ranges);
    set = set->parts.items[0];
  }
  meaning.ranges = &ranges;
  FoTerm *is_equal = typed_equal(meaning, value, term_translate(meaning, set), set->position);
  return fo_bind(logic, FO_EXISTS, ranges.variables,
                 fo_binary(logic, FO_AND, ranges.condition, is_equal));
}

// The objects that a pointer plus a range points to lie side by side, and need no variable.
static Region span(Meaning meaning, const Acsl *base, const Acsl *range) {
  FoLogic *logic = meaning.theory->logic;
  Typed pointer = typed_decay(term_translate(meaning, base));
  if (pointer.kind != TYPED_POINTER || !pointer.layout || !pointer.layout->size)
    reject(meaning.theory->rejection, base->position,
           "expected a pointer to objects of known size");
  int64_t size = pointer.layout->size;
  const Acsl *low = range->parts.items[0], *high = range->parts.items[1];
  FoTerm *first = low ? term_integer(meaning, low) : integer_number(logic, num(0));
  FoTerm *last = high ? term_integer(meaning, high) : first;
  Region region = region_of(logic, pointer_move(logic, pointer.value, first, size),
                            integer_plus(logic, integer_subtract(logic, last, first), 1), size);
  if (!low || !high) region.condition = logic->truth;
  if (!low) region.low = NULL;
  if (!high) region.high = NULL;
  return region;
}

// An open range of an array ends where the array does.
static const Acsl *whole_array(Meaning meaning, const Acsl *term) {
  const Acsl *base = term->parts.items[0], *range = term->parts.items[1];
  if (range->parts.items[0] || range->parts.items[1] ||
      (base->kind != ACSL_MEMBER && !(base->kind == ACSL_VARIABLE && base->is_in_memory)))
    return NULL;
  meaning.ranges = &(Ranges){.condition = meaning.theory->logic->truth};
  const Layout *layout = term_object(meaning, base).layout;
  return layout->kind == LAYOUT_ARRAY && layout->size ? base : NULL;
}

static Region region_of_term(Meaning meaning, const Acsl *term, bool is_pointer) {
  FoLogic *logic = meaning.theory->logic;
  Acsl *const *parts = term->parts.items;
  if (is_pointer && acsl_is(term, ACSL_UNARY, "&")) return region_of_term(meaning, parts[0], false);
  if (!is_pointer && acsl_is(term, ACSL_UNARY, "*")) return region_of_term(meaning, parts[0], true);
  if ((is_pointer ? acsl_is(term, ACSL_BINARY, "+") : term->kind == ACSL_INDEX) &&
      parts[1]->kind == ACSL_RANGE) {
    const Acsl *array = is_pointer ? NULL : whole_array(meaning, term);
    return array ? region_of_term(meaning, array, false) : span(meaning, parts[0], parts[1]);
  }
  Typed place = is_pointer ? typed_decay(term_translate(meaning, term)) : term_place(meaning, term);
  if (is_pointer && place.kind != TYPED_POINTER)
    reject(meaning.theory->rejection, term->position, "expected a pointer");
  int64_t size = place.layout && place.layout->size ? place.layout->size : 1;
  return region_of(logic, place.value, integer_number(logic, num(1)), size);
}

static void add_regions(Meaning meaning, const Acsl *term, bool is_pointer, Ranges ranges,
                        Regions *regions) {
  FoLogic *logic = meaning.theory->logic;
  ranges.variables.capacity = ranges.variables.count; // so that growing them copies them
  meaning.ranges = NULL;
  if (is_union(term)) {
    vec_each (part, &term->parts) add_regions(meaning, *part, is_pointer, ranges, regions);
  } else if (term->kind == ACSL_SET_OF) {
    meaning = enter_comprehension(meaning, term, &ranges);
    add_regions(meaning, term->parts.items[0], is_pointer, ranges, regions);
  } else {
    meaning.ranges = &ranges;
    Region region = region_of_term(meaning, term, is_pointer);
    region.variables = ranges.variables;
    region.condition = fo_binary(logic, FO_AND, ranges.condition, region.condition);
    vec_push(logic->arena, regions, region);
  }
}

void term_add_locations(Meaning meaning, const Acsl *term, Regions *regions) {
  add_regions(meaning, term, false, (Ranges){.condition = meaning.theory->logic->truth}, regions);
}

void term_add_targets(Meaning meaning, const Acsl *term, Regions *regions) {
  add_regions(meaning, term, true, (Ranges){.condition = meaning.theory->logic->truth}, regions);
}
