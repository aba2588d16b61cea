// Baselines: the verdicts of an earlier run, by file and function and with no line numbers.
#pragma once

#include "base/source.h"
#include "ir/property.h"
#include "report/text.h"

typedef struct {
  Arena *arena;
  const char *path;
  Properties properties; // of this run
  json_t *document;      // NULL if it was not read
} Baseline;

// Adds an error if the file is not a baseline of this version. For one that `is_new`, and is to be
// replaced, there need be no file, and its properties do not matter.
void baseline_read(Baseline *baseline, bool is_new, Diagnostics *errors);

// `records` are those of functions, with files named from the current folder.
void baseline_write(const Baseline *baseline, const json_t *records, Diagnostics *errors);

// A new object with "new_findings" and "lost_proofs", which are findings and functions of the
// records, and the count of "known_findings".
json_t *baseline_compare(const Baseline *baseline, const json_t *records);
