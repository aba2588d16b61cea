// Hash maps from terms to terms (or to any other non-zero 32-bit word), in an arena.
#pragma once

#include "logic/term.h"

typedef struct {
  Term key, value;
} TermPair;

// A zeroed map is empty. `pairs` has `capacity` entries, of which the unused have key TERM_NONE.
typedef struct {
  TermPair *pairs;
  int count, capacity;
} TermMap;

// TERM_NONE if the key is absent.
Term term_map_get(const TermMap *map, Term key);
void term_map_set(Arena *arena, TermMap *map, Term key, Term value);

// Replaces, all at once, the variables that the map has.
Term term_substitute(Term term, const TermMap *map);

typedef struct {
  Arena *arena;
  TermMap map;
} Renaming;

// A TermLookup whose context is a Renaming. A variable that the map lacks gets a fresh one there.
Term rename_variable(void *context, Term variable);
