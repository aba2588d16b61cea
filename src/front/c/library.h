// The C library: functions that the engines implement, and the models in library/libc*.c.
#pragma once

#include "front/c/link.h"

// If the function's name is that of an intrinsic, makes it one, with the signature that ir.h gives.
bool library_make_intrinsic(Linker *linker, const Symbol *symbol);

bool library_is_intrinsic(const char *name);

// Whether a call does what no unknown function may: return twice, jump away, or start a thread.
bool library_breaks_control_flow(const char *name);

// The symbol of that name if there is a model for it, else NULL. The first hit in a group of
// models parses and links the group, weaker than the user's definitions.
Symbol *library_find(Linker *linker, const char *name);

// If `atexit` is in use, has `exit` and the end of `main` run the handlers.
void library_link_exit_handlers(Linker *linker);
