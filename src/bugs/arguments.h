// Random command lines.
#pragma once

#include "ir/input.h"

#include <glib.h>

// Gives `main`, if it may read its `argv`, a few words: texts of the program, numbers, and letters
// about as many as `length`.
void arguments_choose(Arena *arena, const Program *program, GRand *random, int64_t length,
                      Input *input);
