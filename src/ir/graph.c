#include "ir/graph.h"

#include <glib.h>

// Tarjan's algorithm.
typedef struct {
  int order, lowest; // from 1; 0 until the node is seen
  int next_edge;
  bool is_on_path;
} Visit;

typedef struct {
  const Graph *graph;
  Cycles cycles;
  Visit *visits;
  int *path, *unplaced;
  int path_count, unplaced_count, seen_count;
} Search;

enum { NO_COMPONENT = -1 };

Graph graph_new(Arena *arena, int count) { return (Graph){count, arena_array(arena, Ints, count)}; }

static void enter(Search *search, int node) {
  int order = ++search->seen_count;
  search->visits[node] = (Visit){.order = order, .lowest = order, .is_on_path = true};
  search->cycles.component[node] = NO_COMPONENT;
  search->path[search->path_count++] = search->unplaced[search->unplaced_count++] = node;
}

static void leave(Search *search, int node) {
  Visit *visit = &search->visits[node];
  visit->is_on_path = false;
  if (--search->path_count) {
    Visit *parent = &search->visits[search->path[search->path_count - 1]];
    parent->lowest = MIN(parent->lowest, visit->lowest);
  }
  if (visit->lowest != visit->order) return;
  while (search->cycles.component[node] == NO_COMPONENT)
    search->cycles.component[search->unplaced[--search->unplaced_count]] = node;
}

static void advance(Search *search) {
  int node = search->path[search->path_count - 1];
  Visit *visit = &search->visits[node];
  const Ints *successors = &search->graph->successors[node];
  if (visit->next_edge == successors->count) {
    leave(search, node);
    return;
  }
  int next = successors->items[visit->next_edge++];
  if (!search->visits[next].order) {
    enter(search, next);
  } else if (search->cycles.component[next] == NO_COMPONENT) {
    visit->lowest = MIN(visit->lowest, search->visits[next].order);
    search->cycles.closes_cycle[next] |= search->visits[next].is_on_path;
  }
}

Cycles graph_cycles(Arena *arena, const Graph *graph) {
  int count = graph->count;
  Search search = {.graph = graph,
                   .cycles = {arena_array(arena, int, count), arena_array(arena, bool, count)},
                   .visits = arena_array(arena, Visit, count),
                   .path = arena_array(arena, int, count),
                   .unplaced = arena_array(arena, int, count)};
  for (int root = 0; root < count; root++) {
    if (!search.visits[root].order) enter(&search, root);
    while (search.path_count) advance(&search);
  }
  return search.cycles;
}
