// Concrete inputs for symbolic walks.
#pragma once

#include "explore/explore.h"

// An input that should follow the walk; false if its conditions were not solved.
bool witness_of_walk(Arena *arena, const Explorer *explorer, const Walk *walk, Input *input);
