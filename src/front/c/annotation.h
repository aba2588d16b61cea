// Attaches ACSL annotations to the program and its functions.
#pragma once

#include "front/c/link.h"

// Finds the unit's annotations. Returns the unit to go on with, which may replace the given one.
Unit *annotation_read(Linker *linker, Unit *unit, const Strings *flags);

// Gives the program its logic and the functions their contracts, once every unit is added.
void annotation_link(Linker *linker);
