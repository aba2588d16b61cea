// `check --certificate`: workers add claims to their records, and the parent writes them to a file.
#pragma once

#include "driver/check.h"
#include "ir/ir.h"
#include "kernel/verdict.h"

// Adds what Coq can recheck of the judgement to its record, and a note on each part that it cannot.
void certificate_attach(Arena *arena, const CheckOptions *options, const Program *program,
                        const Judgement *judgement, json_t *record);

// Writes the certificate of the records of one file. Errors go to the report.
void certificate_save(const CheckOptions *options, const json_t *records, Report *report);

// Checks the source again, with the certificate's options. Returns NULL if that gives each of its
// statements, and otherwise what differs.
const char *check_confirm_certificate(Arena *arena, const json_t *certificate, const char *path);
