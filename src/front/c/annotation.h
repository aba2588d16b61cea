// Finding ACSL annotations. They are not read, and so no verdict may ignore them.
#pragma once

#include "front/c/unit.h"

// The place of the first annotation outside system headers; its `file` is NULL if there is none.
Position annotation_find(const Unit *unit);
