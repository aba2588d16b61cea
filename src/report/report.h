// The report of one run. Text is printed as records arrive; the others are one document at the end.
#pragma once

#include "base/source.h"
#include "ir/property.h"
#include "report/text.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_HTML } Format;

// The values are the exit statuses.
typedef enum { STATUS_PROVED, STATUS_REFUTED, STATUS_ERROR, STATUS_UNKNOWN } Status;

// What was asked, as far as the reader of a report must know it.
typedef struct {
  Properties properties;
  bool math_integers, malloc_never_fails, has_pairs, parse_only;
  bool wants_steps, wants_pictures; // in the records, for the format
} Question;

typedef struct Report Report;

// In every format, errors also go to `errors` as text.
Report *report_new(Format format, Question question, TextOutput out, TextOutput errors);

// Adds a record (see record.h), which stays the caller's.
void report_add(Report *report, const json_t *record);

// As report_add, but the text format prints nothing for a function.
void report_count(Report *report, const json_t *record);

// Takes over the value, as one more member of the JSON document.
void report_attach(Report *report, const char *key, json_t *value);

void report_add_errors(Report *report, const Diagnostics *errors);

// Adds to what the verdicts rest on.
void report_assume(Report *report, const char *text);

// Where a text report goes; NULL for another format.
const TextOutput *report_text_output(const Report *report);

// Where each file is a program of its own: the records since the last call were those of `file`.
void report_end_program(Report *report, const char *file);

// Prints the rest and frees the report. An error outweighs a refutation, and that an unknown.
Status report_finish(Report *report);
