// Saves the reproducers of refutations.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

// If a C function is refuted, writes its reproducer into the folder that the options name, and adds
// that to the finding in its record. If writing fails, the record gets the member "then": the
// record of that error.
void reproduce_save(const CheckOptions *options, const Program *program, const Judgement *judgement,
                    json_t *record);
