// Skipping the rounds of a loop. Once two rounds in a row have added the same constants to the same
// values, a second walk has any number of such rounds behind it. It must then go round once more in
// the same way, which gives the conditions of the last of them; those of the first are known, and
// linear conditions that hold at both ends hold in between. Where they are not linear the walk may
// be unreal, which its replay shows.
#pragma once

#include "explore/explore.h"

// The choices that the round after a leap made, and that each skipped round is to make too.
struct Leap {
  Term skipped;
  const Trail *before, *last; // the round's are those after the first, up to the second
  const Leap *earlier;
};

typedef enum { LEAP_NONE, LEAP_MADE, LEAP_ASTRAY } LeapOutcome;

// Before each instruction of a walk. Sets `leaper` if a leap is made. A walk that is astray has not
// gone round as it had to, and stands for no execution.
LeapOutcome leap_consider(Arena *arena, const Program *program, Walk *walk, Walk *leaper);
