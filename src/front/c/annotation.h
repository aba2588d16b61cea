// Finding ACSL annotations. They are not read, and so no verdict may ignore them.
#pragma once

#include "front/c/link.h"

// The place of the first annotation outside system headers; its `file` is NULL if there is none.
Position annotation_find(const Unit *unit);

// Finds the unit's annotations. Returns the unit to go on with, which may replace the given one.
Unit *annotation_read(Linker *linker, Unit *unit, const Strings *flags);

// Gives the program its logic and the functions their contracts, once every unit is added.
void annotation_link(Linker *linker);
