// Records as compiler-style text.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *stream;
  bool has_colour;
} TextOutput;

// Uses colour if the stream is a terminal that shows it and NO_COLOR is not set.
TextOutput text_output(FILE *stream);

// Like fprintf, with control characters replaced; then ends the line.
void text_line(TextOutput out, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Prints a function's record. `shown_predicates` is the glossary of report/glossary.h.
void text_function(TextOutput out, const json_t *record, json_t *shown_predicates);

// Prints the "error" member of a record.
void text_error(TextOutput out, const json_t *error);
