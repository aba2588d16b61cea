#include "logic/term_map.h"

#include <assert.h>

static TermPair *find_pair(const TermMap *map, Term key) {
  uint32_t mask = (uint32_t)map->capacity - 1, index = key * 0x9E3779B1U >> 8 & mask;
  while (map->pairs[index].key && map->pairs[index].key != key) index = (index + 1) & mask;
  return &map->pairs[index];
}

Term term_map_get(const TermMap *map, Term key) {
  return map->count ? find_pair(map, key)->value : TERM_NONE;
}

void term_map_set(Arena *arena, TermMap *map, Term key, Term value) {
  assert(key);
  if (2 * map->count >= map->capacity) {
    TermMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->pairs = arena_array(arena, TermPair, map->capacity);
    for (int i = 0; i < old.capacity; i++)
      if (old.pairs[i].key) *find_pair(map, old.pairs[i].key) = old.pairs[i];
  }
  TermPair *pair = find_pair(map, key);
  map->count += !pair->key;
  *pair = (TermPair){key, value};
}

static Term lookup(void *map, Term variable) { return term_map_get(map, variable); }

Term term_substitute(Term term, const TermMap *map) {
  return term_rewrite(term, lookup, (void *)map);
}

Term rename_variable(void *context, Term variable) {
  Renaming *renaming = context;
  if (!term_map_get(&renaming->map, variable))
    term_map_set(renaming->arena, &renaming->map, variable, term_fresh(term_node(variable)->sort));
  return term_map_get(&renaming->map, variable);
}
