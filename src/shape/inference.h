// How a contract was arrived at, for --explain.
#pragma once

#include "shape/derive.h"

struct Inference {
  const Assumptions *assumptions;
  const Precondition *derived; // before facts about numbers were added
  bool has_post_predicate;
};
