#include "bugs/blame.h"

#include "kernel/honesty.h"

enum { TIMES = 3 };

// Entering the function is one more edge.
static int edge_count(const Blame *blame) { return 2 * blame->task->function->code.count + 1; }

Blame blame_new(Arena *arena, const Task *task) {
  Blame blame = {arena, task, NULL, NULL, NULL};
  int edges = edge_count(&blame);
  blame.is_survivable = arena_array(arena, bool, TIMES *edges);
  blame.allocations = memset(arena_array(arena, uint64_t, TIMES * edges), 0xFF,
                             sizeof(uint64_t) * TIMES * (size_t)edges);
  blame.times = arena_array(arena, uint8_t, edges);
  return blame;
}

// A set of the sites of malloc that had this outcome, by a hash of their places.
static uint64_t allocations(const State *state, Term outcome) {
  uint64_t sites = 0;
  for (const Trail *entry = state->trail; entry; entry = entry->earlier)
    if (entry->value == outcome)
      sites |= (uint64_t)1 << (entry->site->position.line * 7 + entry->site->position.column) % 64;
  return sites;
}

static Ints numbered_edges(Blame *blame, const Decision *decisions, int most_times) {
  Ints numbered = {0};
  vec_push(blame->arena, &numbered, TIMES * (edge_count(blame) - 1));
  for (const Decision *decision = decisions; decision; decision = decision->earlier)
    if (blame->times[decision->edge] < most_times)
      vec_push(blame->arena, &numbered, TIMES * decision->edge + blame->times[decision->edge]++);
  vec_each (edge, &numbered) blame->times[*edge / TIMES] = 0;
  return numbered;
}

void blame_add_survivor(Blame *blame, const State *state, const Decision *decisions) {
  uint64_t succeeded = allocations(state, TERM_ZERO);
  Ints edges = numbered_edges(blame, decisions, TIMES);
  vec_each (edge, &edges) {
    blame->is_survivable[*edge] = true;
    blame->allocations[*edge] &= succeeded;
  }
}

static bool only_fails_assertion(const Blame *blame, int edge) {
  const Function *function = blame->task->function;
  return edge < edge_count(blame) - 1 &&
         code_only_fails(blame->task->machine->program, function,
                         function->code.items[edge / 2].targets[edge % 2]);
}

bool blame_falls_on_function(Blame *blame, const State *fault, const Decision *decisions) {
  uint64_t failed = allocations(fault, term_int(1));
  // A capacity or a range may bound the number of rounds.
  bool may_bound_rounds = fault->obstacle.need == NEED_FACT ||
                          fault->obstacle.property == PROPERTY_ARITHMETIC ||
                          fault->obstacle.property == PROPERTY_ASSERTIONS;
  Ints edges = numbered_edges(blame, decisions, may_bound_rounds ? 1 : TIMES);
  vec_each (edge, &edges)
    if ((!blame->is_survivable[*edge] || blame->allocations[*edge] & failed) &&
        !only_fails_assertion(blame, *edge / TIMES))
      return true;
  return false;
}
