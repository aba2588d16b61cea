// Translates a sequential Smallfoot procedure, and those that it calls, into the heap language.
// This translation is trusted; docs/program-certificates.md says what it keeps.
#pragma once

#include "certify/exclusive_or.h"
#include "ir/specification.h"

// Gives the invariants of a function's loops, for those that are left open; may give NULL.
typedef const Assertion *InvariantGuesser(Arena *arena, const Program *program,
                                          const Function *function);

// Returns what lies outside the language, or NULL.
const char *smallfoot_program_translate(Arena *arena, const Program *source,
                                        const Function *function, InvariantGuesser *guess,
                                        Pairs pairs, HeapProgram *program);
