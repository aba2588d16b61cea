#include "support/systems.h"

#include "termination/terminator.h"

#include <assert.h>

static Terms read_terms(const Linear *linear, const char *text, const Terms *letters,
                        const Location *location) {
  TermMap renaming = {0};
  for (int i = 0; i < letters->count; i++)
    term_map_set(linear->arena, &renaming, letters->items[i], location->variables.items[i]);
  Terms terms = linear_list(linear, text);
  vec_each (term, &terms) *term = term_substitute(*term, &renaming);
  return terms;
}

System system_parse(const Linear *linear, const char *text) {
  g_auto(GStrv) parts = g_strsplit(text, ";", 0);
  Terms letters = linear_list(linear, parts[0]);
  System system = {0};
  for (int i = 1; parts[i]; i++) {
    Transition transition = {.source = i > 1, .target = 1};
    char *guard = strchr(parts[i], ':'), *arrow = strstr(parts[i], "->");
    if (guard) {
      transition.source = (int)strtol(parts[i], NULL, 10);
      transition.target = (int)strtol(strchr(parts[i], '>') + 1, NULL, 10);
    }
    while (system.locations.count <= MAX(transition.source, transition.target)) {
      Location location = {0};
      vec_each (letter, &letters)
        vec_push(linear->arena, &location.variables,
                 term_variable(SORT_INTEGER, (int)(*letter - linear->letters[0])));
      vec_push(linear->arena, &system.locations, location);
    }
    if (arrow) *arrow = '\0';
    const Location *source = &system.locations.items[transition.source];
    transition.guard = read_terms(linear, guard ? guard + 1 : parts[i], &letters, source);
    transition.updates = read_terms(linear, arrow ? arrow + 2 : parts[0], &letters, source);
    assert(transition.updates.count == letters.count);
    vec_push(linear->arena, &system.transitions, transition);
  }
  return system;
}

const char *system_name(void *linear, Term variable) {
  return linear_name(linear, ((const Linear *)linear)->letters[term_node(variable)->tag]);
}

Terms system_scope(const Linear *linear, const System *system, int location) {
  Terms scope = system->locations.items[location].variables;
  vec_unshare(linear->arena, &scope);
  vec_push(linear->arena, &scope, linear->letters[0]);
  return scope;
}

void transition_randomize(const Linear *linear, const System *system, Transition *transition) {
  Terms scope = system_scope(linear, system, transition->source);
  scope.count -= g_rand_int_range(linear->random, 0, 4) > 0;
  transition->guard = transition->updates = (Terms){0};
  for (int i = 0; i < 2; i++) {
    vec_push(linear->arena, &transition->guard, linear_random_fact(linear, &scope, 1));
    vec_push(linear->arena, &transition->updates,
             g_rand_boolean(linear->random)
                 ? linear_random_sum(linear, &scope, 1)
                 : term_plus(scope.items[i], g_rand_int_range(linear->random, -1, 2)));
  }
}

System system_random(const Linear *linear, int round) {
  System system = system_parse(linear, round % 2 ? "x, y;;;; 1 > 2:" : "x, y;;; 1 > 2:; 2 > 1:");
  vec_each (transition, &system.transitions) transition_randomize(linear, &system, transition);
  return system;
}

const Ranking *ranking_by_terminator(const Linear *linear, const System *system) {
  Prover *prover = arena_one(linear->arena, Prover);
  *prover = (Prover){linear->arena, case_graph_new(linear->arena, system), .budget = {1000000}};
  for (bool again = true; again;) {
    Ints all = prover_region(prover, &(Ints){0}, 0);
    Components components = prover_components(prover, &all);
    again = components.count && terminator_prove_cut(prover, components.items);
  }
  return &prover->ranking;
}
