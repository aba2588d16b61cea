// What only the richer reports show. A picture is {"boxes": [...]}, with the members of
// logic/picture.h.
#pragma once

#include "kernel/verdict.h"

#include <jansson.h>

// Gives the record's finding the "steps" of the counterexample, if there is one.
void illustrate_steps(const Program *program, const Judgement *judgement, bool has_pictures,
                      json_t *record);

// Gives the record's function the "heaps" of its contract, if that was inferred or is Smallfoot's.
void illustrate_contract(const Judgement *judgement, json_t *record);
