#include "entail/unify.h"

#include "heap/facts.h"

static bool is_unknown(Term variable) { return term_node(variable)->tag < 0; }

static Term *value_of(Unifier *unifier, Term unknown) {
  const TermNode *node = term_node(unknown);
  return &unifier->values[node->sort].items[-1 - node->tag];
}

Term unifier_unknown(Unifier *unifier, Sort sort) {
  int index = unifier->used[sort]++;
  if (index == unifier->pool[sort].count) {
    vec_push(unifier->arena, &unifier->pool[sort], term_variable(sort, -1 - index));
    vec_push(unifier->arena, &unifier->values[sort], TERM_NONE);
  }
  return unifier->pool[sort].items[index];
}

UnifierMark unifier_mark(const Unifier *unifier) {
  return (UnifierMark){{unifier->used[0], unifier->used[1]}, unifier->trail.count};
}

void unifier_undo(Unifier *unifier, UnifierMark mark) {
  while (unifier->trail.count > mark.trail)
    *value_of(unifier, unifier->trail.items[--unifier->trail.count]) = TERM_NONE;
  memcpy(unifier->used, mark.used, sizeof mark.used);
}

static void bind(Unifier *unifier, Term unknown, Term value) {
  *value_of(unifier, unknown) = value;
  vec_push(unifier->arena, &unifier->trail, unknown);
}

static Term lookup_unknown(void *unifier, Term variable) {
  if (!is_unknown(variable)) return TERM_NONE;
  Term value = *value_of(unifier, variable);
  return value ? unifier_resolve(unifier, value) : TERM_NONE;
}

Term unifier_resolve(Unifier *unifier, Term term) {
  return term_rewrite(term, lookup_unknown, unifier);
}

static const Monomial *find_unknown(Term term, Sort sort) {
  const TermNode *node = term_node(term);
  const Monomial *best = NULL;
  for (int i = 0; i < node->count; i++) {
    const Monomial *monomial = &node->monomials[i];
    if (is_unknown(monomial->variable) && term_node(monomial->variable)->sort == sort &&
        (!best || num_is(num_abs(monomial->coefficient), 1)))
      best = monomial;
  }
  return best;
}

bool term_is_open(Term term) {
  return find_unknown(term, SORT_POINTER) || find_unknown(term, SORT_INTEGER);
}

// The value of the monomial's variable that makes the sum 0, if that needs no fractions.
static Term solve_for(Term sum, const Monomial *monomial) {
  const TermNode *node = term_node(sum);
  Num divisor = num_negate(monomial->coefficient);
  Monomial rest[node->count];
  int count = 0;
  for (int i = 0; i < node->count; i++) {
    if (node->monomials[i].variable == monomial->variable) continue;
    if (num_sign(num_remainder(node->monomials[i].coefficient, divisor))) return TERM_NONE;
    rest[count++] = (Monomial){num_quotient(node->monomials[i].coefficient, divisor),
                               node->monomials[i].variable};
  }
  if (num_sign(num_remainder(node->constant, divisor))) return TERM_NONE;
  return term_make(TERM_SUM, num_quotient(node->constant, divisor), rest, count);
}

bool unifier_unify(Unifier *unifier, const Heap *heap, Term a, Term b) {
  a = unifier_resolve(unifier, a);
  b = unifier_resolve(unifier, b);
  if (a == b) return true;
  Term difference = term_subtract(a, b);
  const Monomial *pointer = find_unknown(difference, SORT_POINTER);
  const Monomial *integer = find_unknown(difference, SORT_INTEGER);
  if (!pointer && !integer) return heap_implies(heap, term_fact(TERM_EQUATION, difference));
  Term value = solve_for(difference, pointer ? pointer : integer);
  if (!value) return false;
  if (pointer && integer && term_root(value)) {
    // The root goes to the pointer, and the offset to the integer.
    bind(unifier, pointer->variable, term_root(value));
    return unifier_unify(unifier, heap, a, b);
  }
  if (!pointer && term_root(value)) return false;
  bind(unifier, pointer ? pointer->variable : integer->variable, value);
  return true;
}

void unifier_close(Unifier *unifier) {
  for (int sort = 0; sort < 2; sort++)
    for (int i = 0; i < unifier->used[sort]; i++)
      if (!unifier->values[sort].items[i]) bind(unifier, unifier->pool[sort].items[i], TERM_ZERO);
}
