// Whether a fault is the function's own, or one that a precondition could rule out. It is its own
// if some branch on the way to it leads only to faults: an honest precondition must leave that
// branch reachable. The second and third rounds of a loop count as branches too, since it may not
// bound a structure's size either.
#pragma once

#include "explore/explore.h"

// A callback may be meant not to return, or to change memory, so nothing before one is to blame.
enum { CALLBACK_DECISION = -1 };

// The sides of branches that a walk took in the function under test.
typedef struct Decision {
  int edge;          // twice the branch's place plus its side; or CALLBACK_DECISION
  bool starts_round; // it is the first of a round of a loop, or of a call
  const struct Decision *earlier;
} Decision;

// The sites of malloc that succeeded and that failed on a walk, as bits by a hash of their places.
typedef struct {
  uint64_t succeeded, failed;
  bool is_unfinished; // the walk was cut short in the round that took the edge
} Luck;

typedef VEC(Luck) Survivals;

typedef struct {
  Arena *arena;
  const Task *task;
  Survivals *survivals; // by edge and time
  uint8_t *times;       // scratch, by edge
} Blame;

Blame blame_new(Arena *arena, const Task *task);

// Notes a walk that met no fault of its own making.
void blame_add_survivor(Blame *blame, const State *state, const Decision *decisions);

bool blame_falls_on_function(Blame *blame, const State *fault, const Decision *decisions);
