#include "certify/system_tree.h"

#include "certify/describe.h"
#include "certify/formula_tree.h"

static Term number_variable(void *context, Term variable) {
  Numberer *numberer = context;
  if (!term_map_get(&numberer->map, variable))
    term_map_set(numberer->theory->arena, &numberer->map, variable,
                 theory_variable(numberer->theory, SORT_INTEGER, numberer->map.count, false));
  return term_map_get(&numberer->map, variable);
}

Term numberer_sum(Numberer *numberer, Term sum) {
  return term_rewrite(sum, number_variable, numberer);
}

LinearFact numberer_fact(Numberer *numberer, Term fact) {
  LinearFact linear = linear_fact_of(fact);
  return (LinearFact){linear.kind, numberer_sum(numberer, linear.sum)};
}

Numbering numbering_of_theory(void) {
  static const int offset = 0;
  return flat_numbering(&offset);
}

json_t *sums_tree(const Terms *sums) { return flat_sums_tree(sums->items, sums->count, 0); }

json_t *facts_tree(const LinearFacts *list) {
  json_t *tree = json_array();
  vec_each (fact, list) json_array_append_new(tree, fact_tree(*fact, numbering_of_theory()));
  return tree;
}

static LinearFacts number_facts(Numberer *numberer, const Terms *facts) {
  LinearFacts numbered = {0};
  vec_each (fact, facts)
    vec_push(numberer->theory->arena, &numbered, numberer_fact(numberer, *fact));
  return numbered;
}

static void add_location(NumberedSystem *system, const Location *location) {
  NumberedLocation numbered = {.numberer = {system->theory, {0}}};
  vec_each (variable, &location->variables) number_variable(&numbered.numberer, *variable);
  numbered.assumed = number_facts(&numbered.numberer, &location->invariant);
  vec_push(system->theory->arena, &system->locations, numbered);
}

static void add_transition(NumberedSystem *system, const Transition *transition) {
  Arena *arena = system->theory->arena;
  NumberedLocation *source = &system->locations.items[transition->source + 1];
  NumberedTransition numbered = {transition, .numberer = source->numberer};
  TermMap *map = &numbered.numberer.map;
  map->pairs = arena_copy(arena, map->pairs, sizeof(TermPair) * (size_t)map->capacity);
  numbered.guard = number_facts(&numbered.numberer, &transition->guard);
  vec_each (update, &transition->updates)
    vec_push(arena, &numbered.updates, numberer_sum(&numbered.numberer, *update));
  vec_push(arena, &source->outgoing, numbered);
}

NumberedSystem system_number(Arena *arena, const System *system) {
  NumberedSystem numbered = {.theory = arena_one(arena, Theory)};
  numbered.theory->arena = arena;
  const Location *first = system->locations.items;
  add_location(&numbered, &(Location){first->variables, {0}});
  vec_each (location, &system->locations) add_location(&numbered, location);
  Transition entry = {-1, 0, first->invariant, first->variables, false};
  add_transition(&numbered, arena_copy(arena, &entry, sizeof entry));
  vec_each (transition, &system->transitions) add_transition(&numbered, transition);
  return numbered;
}

json_t *system_tree(const NumberedSystem *system) {
  json_t *tree = json_array();
  vec_each (location, &system->locations) {
    json_t *outgoing = json_array();
    vec_each (step, &location->outgoing)
      json_array_append_new(outgoing,
                            tree_make("Transition", "tit", facts_tree(&step->guard),
                                      step->original->target + 1, sums_tree(&step->updates)));
    json_array_append_new(tree,
                          tree_make("Location", "tt", facts_tree(&location->assumed), outgoing));
  }
  return tree;
}

static void describe_facts(GString *text, const char *lead, const json_t *list,
                           const json_t *names) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    g_string_append(text, i ? ", " : lead);
    fact_describe(text, json_array_get(list, i), names);
  }
}

static void describe_transition(GString *text, const json_t *transition, const json_t *names) {
  const json_t *updates = json_array_get(transition, 3);
  g_string_append(text, "    to L");
  number_describe(text, json_array_get(transition, 2));
  g_string_append_c(text, '(');
  for (size_t i = 0; i < json_array_size(updates); i++) {
    if (i) g_string_append(text, ", ");
    sum_describe(text, json_array_get(updates, i), names);
  }
  g_string_append_c(text, ')');
  describe_facts(text, " if ", json_array_get(transition, 1), names);
  g_string_append_c(text, '\n');
}

void system_describe(GString *text, const json_t *statement, const json_t *names) {
  g_string_append(text, "this integer transition system has no infinite run from L0:\n");
  for (size_t i = 0; i < json_array_size(statement); i++) {
    const json_t *location = json_array_get(statement, i), *labels = json_array_get(names, i);
    const json_t *variables = plain_labels(labels, "variables");
    g_string_append_printf(text, "  L%zu(", i);
    for (size_t j = 0; j < json_array_size(variables); j++) {
      const char *name = json_string_value(json_array_get(variables, j));
      if (j) g_string_append(text, ", ");
      if (name) g_string_append(text, name);
      else g_string_append_printf(text, "_%zu", j);
    }
    g_string_append_c(text, ')');
    describe_facts(text, " where ", json_array_get(location, 1), variables);
    const char *remark = json_string_value(json_object_get(labels, "remark"));
    if (remark && !strchr(remark, '\n')) g_string_append_printf(text, "  // %s", remark);
    g_string_append_c(text, '\n');
    const json_t *outgoing = json_array_get(location, 2);
    for (size_t j = 0; j < json_array_size(outgoing); j++)
      describe_transition(text, json_array_get(outgoing, j), variables);
  }
}
