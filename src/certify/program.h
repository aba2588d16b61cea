// Certificates that a function meets its contract without a memory fault.
#pragma once

#include "certify/smallfoot_program.h"
#include "certify/tree.h"
#include "kernel/proof.h"

// Either the three trees, or why there are none.
typedef struct {
  json_t *statement, *names, *proof;
  const char *obstacle;
} Certified;

// For a C function, with the proof that the kernel has checked.
Certified program_certify_c(Arena *arena, const Task *task, const Proof *proof);

// For a Smallfoot procedure, with those that it calls.
Certified program_certify_smallfoot(Arena *arena, const Program *source, const Function *function,
                                    InvariantGuesser *guess, bool minds_leaks);
