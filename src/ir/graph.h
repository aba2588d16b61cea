// Directed graphs on the nodes 0 to count - 1, searched in linear time and without recursion.
#pragma once

#include "base/vec.h"

typedef struct {
  int count;
  Ints *successors; // of each node
} Graph;

typedef struct {
  int *component;     // two nodes have the same one when each leads to the other
  bool *closes_cycle; // the search came back to the node while below it; every cycle has one
} Cycles;

// A graph with no edges.
Graph graph_new(Arena *arena, int count);

// Searches depth first from node 0, and then from each node not yet seen.
Cycles graph_cycles(Arena *arena, const Graph *graph);
