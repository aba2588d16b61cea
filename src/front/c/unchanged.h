// Tables that are constant although they are not declared so, like `static char *names[] = {...}`.
#pragma once

#include "front/c/link.h"

// Whether the global is an initialised array or struct that only its unit can name, and that is
// only ever read there, with no pointer to it formed.
bool unchanged_table(Linker *linker, const Symbol *global);
