// Guesses what a heap lacks in order to entail another.
#pragma once

#include "base/budget.h"
#include "entail/derivation.h"

// Heaps to add to the left-hand one, in its variables and new ones, the smallest first.
Heaps abduce_guesses(Arena *arena, const Entailment *entailment, Budget *budget);
