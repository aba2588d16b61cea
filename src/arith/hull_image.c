#include "arith/hull.h"

#include <assert.h>

// Where a value is a variable plus a constant, that variable is renamed to the assigned one. Only
// the remaining values need equations, and only the remaining clashes need fresh variables.
Terms hull_image(Arena *arena, const Terms *facts, const Terms *variables, const Terms *values) {
  assert(variables->count == values->count);
  Arena *scratch = arena_new();
  TermMap renaming = {0};
  bool *renamed = arena_array(scratch, bool, variables->count);
  for (int i = 0; i < variables->count; i++) {
    const TermNode *value = term_node(values->items[i]);
    renamed[i] = value->count == 1 && !value->root && num_is(value->monomials->coefficient, 1) &&
                 !term_map_get(&renaming, value->monomials->variable);
    if (renamed[i])
      term_map_set(scratch, &renaming, value->monomials->variable,
                   term_add_constant(variables->items[i], num_negate(value->constant)));
  }
  TermMap mentioned = {0};
  for (int i = 0; i < facts->count + values->count; i++) {
    const TermNode *node =
        term_node(i < facts->count ? facts->items[i] : values->items[i - facts->count]);
    for (int j = 0; j < node->count; j++)
      term_map_set(scratch, &mentioned, node->monomials[j].variable, TERM_TRUE);
  }
  for (int i = 0; i < variables->count; i++) {
    Term variable = variables->items[i];
    if (term_map_get(&mentioned, variable) && !term_map_get(&renaming, variable))
      term_map_set(scratch, &renaming, variable, term_fresh(SORT_INTEGER));
  }
  Terms relation = {0};
  for (int i = 0; i < variables->count; i++)
    if (!renamed[i])
      vec_push(scratch, &relation,
               term_eq(variables->items[i], term_substitute(values->items[i], &renaming)));
  for (int i = 0; i < facts->count; i++)
    if (arith_is_numeric(facts->items[i]))
      vec_push(scratch, &relation, term_substitute(facts->items[i], &renaming));
  Terms image = arith_project(arena, &relation, variables);
  arena_free(scratch);
  return image;
}
