#include "support/systems.h"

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
