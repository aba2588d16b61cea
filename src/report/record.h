// Results as JSON: the one form in which they cross between processes and reach every report.
// A record is {"function": ..., "findings": [...]} or {"error": ...}; docs/commands.md has the
// members. It holds all that a report shows, source lines included.
#pragma once

#include "kernel/verdict.h"

#include <jansson.h>

// Each of these returns a new reference.
json_t *record_of_judgement(const Judgement *judgement);
json_t *record_of_error(Diagnostic error);

// Of a function that is unknown because its analysis did not finish.
json_t *record_of_failure(const Function *function, const char *reason);

// Makes the function and its loops unknown, for a reason that lies in a contract or a lemma.
void record_doubt(json_t *record, Position position, const char *message);

// A JSON string, with U+FFFD for bytes that are not UTF-8; JSON's null for NULL.
json_t *record_string(const char *text);

// Set "file", "line" and "column"; and "excerpt", which is the source line there or null.
void record_set_position(json_t *object, Position position);
void record_set_excerpt(json_t *object, Position position);

const char *verdict_name(Verdict verdict);

// Members of an object: NULL or 0 if they are null or absent.
const char *record_text(const json_t *object, const char *key);
int record_number(const json_t *object, const char *key);
Verdict record_verdict(const json_t *object);
