// Countermodels of verification conditions, as text.
#pragma once

#include "kernel/specified.h"

// Sets the `input` of each finding that has a countermodel.
void describe_models(Arena *arena, Ruling *ruling);
