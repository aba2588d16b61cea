#include "heap/parity.h"

#include "heap/facts.h"

static Term keep_odd(Term sum) {
  const TermNode *node = term_node(sum);
  Monomial odd[node->count + 1];
  int count = 0;
  for (int i = 0; i < node->count; i++)
    if (node->monomials[i].coefficient.word & 1)
      odd[count++] = (Monomial){num(1), node->monomials[i].variable};
  return term_make(TERM_SUM, num(0), odd, count);
}

Term parities_form(const Parities *parities, Term sum) {
  return keep_odd(term_substitute(sum, &parities->solved));
}

void parities_add(Parities *parities, Term form) {
  if (form == TERM_ZERO) return;
  Term pivot = form_newest(form), value = term_subtract(form, pivot);
  for (int i = 0; i < parities->solved.capacity; i++) {
    TermPair *pair = &parities->solved.pairs[i];
    if (pair->key && term_mentions(pair->value, pivot))
      pair->value = keep_odd(term_replace(pair->value, pivot, value));
  }
  term_map_set(parities->arena, &parities->solved, pivot, value);
}

Parities parities_solve(Arena *arena, const Terms *facts) {
  Parities parities = {.arena = arena};
  vec_each (fact, facts)
    if (term_kind(*fact) == TERM_PARITY)
      parities_add(&parities, parities_form(&parities, term_operand(*fact)));
  return parities;
}

// An equation that the facts imply, or TERM_NONE.
static Term find_equation(const Parities *parities) {
  TermMap by_form = {0};
  for (int i = 0; i < parities->solved.capacity; i++) {
    TermPair pair = parities->solved.pairs[i];
    if (!pair.key) continue;
    Term same = term_node(pair.value)->count <= 1 ? pair.value : term_map_get(&by_form, pair.value);
    if (same) return term_eq(pair.key, same);
    term_map_set(parities->arena, &by_form, pair.value, pair.key);
  }
  return TERM_NONE;
}

bool heap_merge_parities(Arena *arena, Heap *heap) {
  for (;;) {
    Parities parities = parities_solve(arena, &heap->facts);
    Term equation = find_equation(&parities);
    if (!equation) return true;
    if (!heap_assume(arena, heap, equation)) return false;
  }
}

Term heap_name_parity(Arena *arena, Heap *heap, Term sum) {
  Parities parities = parities_solve(arena, &heap->facts);
  Term form = parities_form(&parities, sum);
  if (term_node(form)->count <= 1) return form;
  for (int i = 0; i < parities.solved.capacity; i++)
    if (parities.solved.pairs[i].value == form) return parities.solved.pairs[i].key;
  Term name = term_fresh(SORT_POINTER);
  vec_push(arena, &heap->facts, term_fact(TERM_PARITY, term_add(name, form)));
  return name;
}

bool facts_imply_parity(const Terms *facts, Term parity) {
  Arena *scratch = arena_new();
  Parities parities = parities_solve(scratch, facts);
  bool is_implied = parities_form(&parities, term_operand(parity)) == TERM_ZERO;
  arena_free(scratch);
  return is_implied;
}

static bool facts_have_parity(const Terms *facts) {
  vec_each (fact, facts)
    if (term_kind(*fact) == TERM_PARITY) return true;
  return false;
}

bool heap_has_parity(const Heap *heap) {
  vec_each (instance, &heap->instances)
    vec_each (member, &instance->head.predicate->family)
      vec_each (rule, &(*member)->rules)
        if (facts_have_parity(&rule->facts)) return true;
  return facts_have_parity(&heap->facts);
}
