// What flow.h keeps about one function. Each part is NULL until it is first asked for.
#pragma once

#include "ir/flow.h"

typedef struct Liveness Liveness;

struct Flow {
  bool *is_loop_head, *is_join; // for each instruction
  Liveness *liveness;
  Reach *names; // what the function's own code names
  Reach *reach;
  const bool *is_recursive;
};

Flow *flow_of(const Program *program, const Function *function);
