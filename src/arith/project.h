// The steps of arith_project, for callers that need only some of them.
#pragma once

#include "arith/arith.h"

// Consequences of the facts that mention only the `kept` variables: the equations first, then the
// rest. Some may be redundant. Just TERM_FALSE if a contradiction comes to light.
Terms project_eliminate(Arena *arena, const Terms *facts, const Terms *kept);

// Removes the facts that the others imply, trying the later ones first.
void project_prune(Terms *facts);
