// Witnesses in SV-COMP's YAML format, versions 2.0 and 2.1.
#pragma once

#include "kernel/verdict.h"

#include <jansson.h>
#include <stdio.h>

// Of a whole program that was proved or refuted. Returns a new reference, or NULL with `failure`.
json_t *witness_make(Arena *arena, const Program *program, const Judgement *judgement,
                     Strings files, const char *specification, const char **failure);

bool witness_print(FILE *stream, const json_t *witness);

// The parts of a witness's content (witness_violation.c, witness_termination.c).
json_t *witness_location(Position position, const Function *function);
// NULL if no way was found to say how the run repeats.
json_t *witness_segments(Arena *arena, const Program *program, const Judgement *judgement);
json_t *witness_transition_invariants(Arena *arena, const Judgement *judgement);
