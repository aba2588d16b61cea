// What flow.h keeps about one function. Each part is NULL until it is first asked for.
#pragma once

#include "ir/flow.h"

typedef struct Liveness Liveness;

typedef struct {
  bool is_known, is_possible;
} Writes;

struct Flow {
  bool *is_loop_head, *is_join; // for each instruction
  int *loop_ends;               // likewise
  Liveness *liveness;
  Reach *names; // what the function's own code names
  Reach *reach;
  const bool *is_recursive;
  Writes *writes; // through a stored pointer, and then through each parameter
};

Flow *flow_of(const Program *program, const Function *function);

// Those whose address is taken, perhaps with repeats.
Ints flow_addressed_functions(Arena *arena, const Program *program);
