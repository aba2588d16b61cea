// SV-COMP's conventions: property files, and the witnesses of --witness.
#pragma once

#include "driver/check.h"
#include "kernel/verdict.h"

// Sets the properties, the entry and `competition` as the .prp file says. Returns what is wrong
// with it, or NULL.
const char *competition_read(Arena *arena, const char *file, CheckOptions *options);

// If the property is that a function is never called, makes just that call a failed assertion.
void competition_prepare(const CheckOptions *options, Program *program);

// A refutation of more than the property file asks becomes unknown.
void competition_narrow(const CheckOptions *options, Judgement *judgement);

// Writes the witness, if one was asked for and there is a verdict. A failure is added to the
// record.
void competition_save_witness(const CheckOptions *options, const Program *program,
                              const Judgement *judgement, json_t *record);
