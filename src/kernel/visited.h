// The states that have passed the joins of a function, so that paths that meet are followed once.
#pragma once

#include "exec/state.h"

#include <glib.h>

typedef struct {
  Arena *arena;
  const Program *program;
  GHashTable *keys;
  bool keeps_named; // every named register counts as live
  Terms variables;  // that stand for the first, the second and so on
} Visited;

Visited visited_new(Arena *arena, const Program *program, bool keeps_named);
void visited_free(Visited *visited);

// False if an earlier state at the same instruction was this one in other variables, but for what
// dead registers hold.
bool visited_add(Visited *visited, const State *state);
