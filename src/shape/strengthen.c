#include "shape/strengthen.h"

#include "arith/hull.h"
#include "exec/start.h"
#include "kernel/honesty.h"
#include "shape/conventions.h"
#include "shape/grids.h"
#include "shape/inputs.h"

typedef struct {
  Arena *arena;
  const Task *task;
  const Heap *pre;
  Terms known; // the precondition's facts, with what types say
} Strengthener;

// What a state's first `count` facts say of the precondition's integers.
static Terms input_region(const Strengthener *s, const State *state, int count) {
  Terms variables = {0}, values = {0}, facts = state->heap.facts;
  facts.count = count;
  Terms floats = float_variables(s->arena, s->task->function, s->pre);
  for (int i = 0; i < s->pre->slots.count; i++) {
    Term variable = s->pre->slots.items[i].term, value = state->heap.slots.items[i].term;
    if (term_root(variable) || !value || term_root(value) || terms_contain(&floats, variable))
      continue;
    vec_push(s->arena, &variables, variable);
    vec_push(s->arena, &values, value);
  }
  return hull_image(s->arena, &facts, &variables, &values);
}

static bool is_about_one_size(const Strengthener *s, Term fact, int sign) {
  const TermNode *node = term_node(fact);
  vec_each (instance, &s->pre->instances)
    if (node->kind == TERM_NONNEGATIVE && node->count == 1 &&
        node->monomials[0].variable == instance->size)
      return num_sign(node->monomials[0].coefficient) == sign;
  return false;
}

// The faces of a region. One list being longer than another is a face too.
static Terms region_faces(const Strengthener *s, const Terms *region) {
  Terms faces = {0};
  vec_each (fact, region) {
    vec_push(s->arena, &faces, *fact);
    if (term_kind(*fact) != TERM_EQUATION) continue;
    vec_push(s->arena, &faces, term_le(TERM_ZERO, term_operand(*fact)));
    vec_push(s->arena, &faces, term_le(term_operand(*fact), TERM_ZERO));
  }
  for (int i = 0, count = faces.count; i < count; i++)
    for (int j = 0; j < count; j++)
      if (is_about_one_size(s, faces.items[i], 1) && is_about_one_size(s, faces.items[j], -1))
        vec_push(s->arena, &faces,
                 term_le(TERM_ZERO,
                         term_add(term_operand(faces.items[i]), term_operand(faces.items[j]))));
  return faces;
}

// Whether ruling out the face raises a variable that the failed condition wants higher.
static bool pushes_towards(const Strengthener *s, const State *failure, Term face) {
  for (int i = 0; i < s->pre->slots.count && failure->obstacle.need == NEED_FACT &&
                  term_kind(face) == TERM_NONNEGATIVE;
       i++) {
    Term value = failure->heap.slots.items[i].term;
    if (value && term_is_variable(value) &&
        num_sign(term_coefficient(failure->obstacle.fact, value)) > 0 &&
        num_sign(term_coefficient(face, s->pre->slots.items[i].term)) < 0)
      return term_kind(failure->obstacle.fact) == TERM_NONNEGATIVE;
  }
  return false;
}

static bool is_named_as_length(const Strengthener *s, int parameter) {
  return conventions_name_length(s->task->function->registers.items[parameter].name);
}

// Where `length > key` and `length >= size` would both do, the second is what is meant.
static bool mentions_a_length(const Strengthener *s, Term face) {
  for (int i = 0; i < s->task->function->parameter_count && term_kind(face) == TERM_NONNEGATIVE;
       i++)
    if (term_mentions(face, s->pre->slots.items[i].term) && is_named_as_length(s, i)) return true;
  return false;
}

// A face that the path to the failure has anyway would cut off that path, and so comes last, unless
// it is where a type's range ends. One with more variables is the more likely to hold for all
// rounds of a loop.
static int merit(const Strengthener *s, const State *failure, const Terms *path, Term face) {
  bool is_range = num_bit_length(term_constant(face)) > 24 && term_kind(face) == TERM_NONNEGATIVE;
  return 100 * !arith_entails(path, face) +
         (is_range ? 50 - term_node(face)->count : 4 * term_node(face)->count) +
         2 * pushes_towards(s, failure, face) + mentions_a_length(s, face) +
         (term_kind(face) == TERM_EQUATION);
}

// Whether, with the fact, each of its variables can still take two values.
static bool leaves_room(const Strengthener *s, Term fact) {
  Terms facts = s->known;
  vec_unshare(s->arena, &facts);
  vec_push(s->arena, &facts, fact);
  for (int i = 0; i < term_node(fact)->count; i++) {
    Interval range = arith_bounds(&facts, term_node(fact)->monomials[i].variable);
    if (interval_is_point(&range) || interval_is_empty(&range)) return false;
  }
  return true;
}

// A sum of lengths that must not wrap around is meant to fit a block, and so can be doubled too.
static Term within_block_sizes(const Strengthener *s, Term fact) {
  int bits = s->task->machine->program->pointer_bits;
  if (term_kind(fact) != TERM_NONNEGATIVE || term_node(fact)->count < 2 ||
      num_bit_length(term_constant(fact)) != bits || num_sign(term_constant(fact)) < 0)
    return fact;
  return term_le(term_number(num_power_of_two(bits - 1)), term_operand(fact));
}

// A relation of lengths, as `length >= n - 1` or `3 * length >= 4 * n - 2`, is honest only without
// the slack.
static Term ruling_out(const Strengthener *s, Term face) {
  Term fact = term_not(face);
  const TermNode *node = term_node(fact);
  if (node->kind != TERM_NONNEGATIVE || node->count != 2 || honesty_allows_fact(s->task, fact) ||
      num_sign(node->constant) <= 0 ||
      num_sign(node->monomials[0].coefficient) == num_sign(node->monomials[1].coefficient))
    return fact;
  return term_le(term_number(node->constant), term_operand(fact));
}

static Term choose_fact(const Strengthener *s, const State *failure, bool may_cut_path) {
  int count = failure->heap.facts.count;
  bool has_condition = failure->obstacle.need == NEED_FACT && failure->obstacle.fact != TERM_FALSE;
  Terms region = input_region(s, failure, count);
  Terms path = has_condition ? input_region(s, failure, count - 1) : (Terms){0};
  Terms faces = region_faces(s, &region);
  vec_each (fact, &s->known) vec_push(s->arena, &region, *fact);
  if (arith_contradictory(&region)) return TERM_NONE;
  Term best = TERM_NONE;
  vec_each (face, &faces)
    if (term_kind(*face) != TERM_TRUTH && term_kind(*face) != TERM_DISEQUATION &&
        !arith_entails(&s->known, *face) && (may_cut_path || !arith_entails(&path, *face)) &&
        honesty_allows_fact_of(s->task, s->pre, ruling_out(s, *face)) &&
        leaves_room(s, ruling_out(s, *face)) &&
        (!best || merit(s, failure, &path, *face) > merit(s, failure, &path, best)))
      best = *face;
  return best ? within_block_sizes(s, ruling_out(s, best)) : TERM_NONE;
}

static void assume(Strengthener *s, Heap *pre, Term fact) {
  vec_push(s->arena, &pre->facts, fact);
  vec_push(s->arena, &s->known, fact);
}

// Code that compares `count` with `capacity` before it uses element `count` relies on the array
// having `capacity` elements.
static void assume_capacity(Strengthener *s, const State *failure, Heap *pre) {
  Term fact = choose_fact(s, failure, true);
  if (!fact || term_kind(fact) != TERM_NONNEGATIVE || term_node(fact)->count != 2) return;
  Terms region = input_region(s, failure, failure->heap.facts.count);
  vec_each (test, &region)
    for (int side = 0; side < 2 && term_node(*test)->count == 2; side++) {
      Term count = term_node(*test)->monomials[side].variable,
           capacity = term_node(*test)->monomials[!side].variable;
      bool is_unordered = *test == term_ne(count, capacity);
      if ((!is_unordered && *test != term_lt(count, capacity)) ||
          !num_is(term_coefficient(fact, count), -1) || term_mentions(fact, capacity))
        continue;
      if (is_unordered) assume(s, pre, term_le(count, capacity));
      assume(s, pre, term_le(capacity, term_plus(term_add(term_operand(fact), count), 1)));
      return;
    }
}

// A search that ran out of steps has seen only the first rounds overrun an array. The guess is that
// the array is as long as the next parameter that is called a length.
static void assume_named_lengths(Strengthener *s, const State *failure, Heap *pre) {
  if (failure->obstacle.need != NEED_FACT || failure->obstacle.property != PROPERTY_MEMORY) return;
  Term count = TERM_NONE;
  for (int i = s->task->function->parameter_count - 1; i >= 0; i--) {
    Term argument = pre->slots.items[i].term;
    if (!term_root(argument) && is_named_as_length(s, i)) count = argument;
    const Chunk *array =
        count && term_root(argument) ? heap_chunk_at(pre, term_root(argument)) : NULL;
    if (!array || array->nonzero || term_node(array->size)->count != 1) continue;
    Term fact = term_le(count, term_node(array->size)->monomials->variable);
    if (!arith_entails(&s->known, fact)) assume(s, pre, fact);
  }
}

// A member that is asserted to be null.
static bool assume_null(const Strengthener *s, const State *failure, Heap *pre) {
  Term test = *vec_last(&failure->heap.facts);
  for (int i = s->task->function->parameter_count; i < pre->slots.count; i++) {
    Term input = pre->slots.items[i].term, value = failure->heap.slots.items[i].term;
    if (!value || !term_root(input) || test != term_ne(value, TERM_ZERO) ||
        !honesty_allows_fact(s->task, term_eq(input, TERM_ZERO)))
      continue;
    Heap changed = heap_copy(s->arena, pre);
    input_replace(s->arena, &changed, term_root(input), TERM_ZERO);
    *pre = input_tidy(s->arena, s->task, &changed);
    return true;
  }
  return false;
}

// An assertion of equality is met by nothing less.
static void assume_equation(Strengthener *s, const State *failure, Heap *pre) {
  int count = failure->heap.facts.count;
  Term test = failure->heap.facts.items[count - 1];
  bool is_exact = term_kind(test) == TERM_DISEQUATION && !term_root(test);
  Term sum = is_exact ? input_of(pre, pre->slots.count, failure, term_operand(test), &is_exact)
                      : TERM_NONE;
  Term fact = is_exact ? term_fact(TERM_EQUATION, sum) : TERM_TRUE;
  if (term_kind(fact) == TERM_EQUATION && honesty_allows_fact(s->task, fact) &&
      !arith_entails(&s->known, fact) && !arith_entails(&s->known, term_not(fact)))
    assume(s, pre, fact);
}

static bool rules_out(const Strengthener *s, const Terms *facts, const Terms *region) {
  Terms both = *facts;
  vec_unshare(s->arena, &both);
  vec_each (fact, region) vec_push(s->arena, &both, *fact);
  return arith_contradictory(&both);
}

// A fact that was chosen for one failure may be made needless by those chosen for others.
static void drop_needless_facts(Strengthener *s, Heap *pre, int first, const States *failures) {
  VEC(Terms) regions = {0};
  vec_each (failure, failures) {
    Terms region = input_region(s, *failure, (*failure)->heap.facts.count);
    if (rules_out(s, &s->known, &region)) vec_push(s->arena, &regions, region);
  }
  for (int i = first; i < pre->facts.count && pre->facts.count > first + 1; i++) {
    Terms others = s->known;
    vec_unshare(s->arena, &others);
    vec_remove(&others, others.count - pre->facts.count + i);
    bool is_needless = true;
    vec_each (region, &regions) is_needless = is_needless && rules_out(s, &others, region);
    if (!is_needless) continue;
    s->known = others;
    vec_remove(&pre->facts, i--);
  }
}

static void simplify_facts(Arena *arena, Heap *pre, const Terms *known) {
  vec_each (fact, &pre->facts) {
    if (term_kind(*fact) != TERM_DISEQUATION || term_root(*fact)) continue;
    Term sum = term_operand(*fact);
    if (arith_entails(known, term_le(TERM_ZERO, sum))) *fact = term_lt(TERM_ZERO, sum);
    else if (arith_entails(known, term_le(sum, TERM_ZERO))) *fact = term_lt(sum, TERM_ZERO);
  }
  for (int i = pre->facts.count - 1; i >= 0; i--) {
    Terms others = pre->facts;
    vec_unshare(arena, &others);
    vec_remove(&others, i);
    if (arith_is_numeric(pre->facts.items[i]) && arith_entails(&others, pre->facts.items[i]))
      pre->facts = others;
  }
}

bool strengthen_precondition(Arena *arena, const Task *task, Heap *pre, const Analysis *analysis) {
  const States *failures = &analysis->failures;
  if (analysis->first_failures.count == 0) return false;
  if (grids_assume(arena, pre, analysis)) return true;
  Strengthener s = {arena, task, pre,
                    start_function(arena, task->machine, task->function, pre)->heap.facts};
  int count = pre->facts.count;
  vec_unshare(arena, &pre->facts);
  vec_each (failure, failures) assume_capacity(&s, *failure, pre);
  vec_each (failure, &analysis->first_failures) assume_capacity(&s, *failure, pre);
  if (failures->count == 0 && pre->facts.count == count)
    vec_each (failure, &analysis->first_failures) assume_named_lengths(&s, *failure, pre);
  bool has_capacity = pre->facts.count > count;
  // A capacity may explain all the failures. Otherwise, later ones come from more general states.
  for (int may_cut_path = 0; may_cut_path < 2 && pre->facts.count == count; may_cut_path++)
    for (int i = failures->count - 1; i >= 0; i--) {
      Term fact = choose_fact(&s, failures->items[i], may_cut_path);
      if (fact) assume(&s, pre, fact);
    }
  if (!has_capacity && pre->facts.count > count + 1) drop_needless_facts(&s, pre, count, failures);
  vec_each (failure, failures) {
    if (pre->facts.count > count || (*failure)->obstacle.property != PROPERTY_ASSERTIONS ||
        !(*failure)->heap.facts.count)
      continue;
    if (assume_null(&s, *failure, pre)) return true;
    assume_equation(&s, *failure, pre);
  }
  bool grew = pre->facts.count > count;
  simplify_facts(arena, pre, &s.known);
  return grew;
}
