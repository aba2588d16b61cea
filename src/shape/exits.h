// The postcondition of a function that no call relies on, made once its final states are known.
#pragma once

#include "shape/merge.h"

// Heaps that cover the states, with their numbers if the budget allows, or else only their shapes.
// False if even that takes too long.
bool exits_summarise(Merger *merger, const States *returns, Heaps *posts);
