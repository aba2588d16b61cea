// Translates a C function, with the contracts and invariants of its proof, into the heap language.
// This translation is trusted; docs/program-certificates.md says what it keeps.
#pragma once

#include "certify/lexicon.h"
#include "kernel/proof.h"

// Returns what lies outside the language, or NULL.
const char *c_program_translate(Arena *arena, const Task *task, const Proof *proof, Numbers numbers,
                                HeapProgram *program);
