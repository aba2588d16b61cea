// Terms as C expressions.
#pragma once

#include "logic/term.h"

// The text for a variable, which must bind at least as tightly as a product.
typedef const char *TermNamer(void *context, Term variable);

const char *term_text(Arena *arena, Term term, TermNamer *name, void *context);
