// The Smallfoot front end: procedures become functions with written contracts.
#pragma once

#include "ir/ir.h"

// The program, which lives in `arena`; or NULL, with an entry added to `errors`. A loop without an
// invariant has the invariant `emp`, or with `leaves_invariants_open` none.
Program *front_smallfoot_load(Arena *arena, const char *file, bool leaves_invariants_open,
                              Diagnostics *errors);
