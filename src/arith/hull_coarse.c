// The image and the join of hull.h, with no projection and no linear programs of their own.
#include "arith/hull.h"

static bool is_bound(const TermNode *fact) {
  return fact->kind == TERM_NONNEGATIVE && fact->count == 1;
}

// Of two bounds on one side of a variable, only the stronger stays.
static void add_fact(Arena *arena, Terms *facts, Term fact) {
  const TermNode *node = term_node(fact);
  for (int i = 0; i < facts->count && is_bound(node); i++) {
    const TermNode *other = term_node(facts->items[i]);
    if (!is_bound(other) || other->monomials->variable != node->monomials->variable ||
        !num_equal(other->monomials->coefficient, node->monomials->coefficient))
      continue;
    if (num_compare(node->constant, other->constant) < 0) facts->items[i] = fact;
    return;
  }
  terms_add(arena, facts, fact);
}

static bool is_over(Term term, const TermMap *renaming) {
  const TermNode *node = term_node(term);
  for (int i = 0; i < node->count; i++)
    if (!term_map_get(renaming, node->monomials[i].variable)) return false;
  return true;
}

static void add_bounds(Arena *arena, Terms *image, const Terms *facts, Term variable, Term value) {
  Interval range = arith_bounds(facts, value);
  if (range.has_low) add_fact(arena, image, term_le(term_number(range.low), variable));
  if (range.has_high) add_fact(arena, image, term_le(variable, term_number(range.high)));
}

Terms hull_coarse_image(Arena *arena, const Terms *facts, const Terms *variables,
                        const Terms *values) {
  TermMap renaming = {0};
  Ints others = {0};
  for (int i = 0; i < variables->count; i++) {
    const TermNode *value = term_node(values->items[i]);
    if (value->count == 1 && num_is(value->monomials->coefficient, 1) &&
        !term_map_get(&renaming, value->monomials->variable))
      term_map_set(arena, &renaming, value->monomials->variable,
                   term_add_constant(variables->items[i], num_negate(value->constant)));
    else vec_push(arena, &others, i);
  }
  Terms image = {0};
  vec_each (fact, facts)
    if (arith_is_numeric(*fact) && is_over(*fact, &renaming))
      add_fact(arena, &image, term_substitute(*fact, &renaming));
  vec_each (i, &others) {
    Term variable = variables->items[*i], value = values->items[*i];
    if (is_over(value, &renaming))
      vec_push(arena, &image, term_eq(variable, term_substitute(value, &renaming)));
    if (!is_over(value, &renaming) || !term_is_constant(value))
      add_bounds(arena, &image, facts, variable, value);
  }
  return image;
}

static void keep_implied(Arena *arena, const Terms *candidates, const Terms *facts, Terms *kept) {
  vec_each (fact, candidates) {
    if (arith_entails(facts, *fact)) {
      add_fact(arena, kept, *fact);
    } else if (term_kind(*fact) == TERM_EQUATION) {
      Term halves[] = {term_le(TERM_ZERO, term_operand(*fact)),
                       term_le(term_operand(*fact), TERM_ZERO)};
      keep_implied(arena, &(Terms){halves, 2, 2}, facts, kept);
    }
  }
}

Terms hull_coarse_join(Arena *arena, const Terms *known, const Terms *added, const Terms *hints,
                       int round) {
  enum { GROWING_ROUNDS = 3 };
  Terms joined = {0}, guesses = {0};
  keep_implied(arena, known, added, &joined);
  if (round >= GROWING_ROUNDS) return joined;
  keep_implied(arena, hints, added, &guesses);
  vec_each (fact, added)
    if (!terms_contain(&joined, *fact)) vec_push(arena, &guesses, *fact);
  Terms common = {0};
  keep_implied(arena, &guesses, known, &common);
  vec_each (fact, &common)
    if (!arith_entails(&joined, *fact)) vec_push(arena, &joined, *fact);
  return joined;
}
