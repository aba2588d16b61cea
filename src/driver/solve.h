// The solve command.
#pragma once

#include "base/arena.h"
#include "report/report.h"

typedef struct {
  const char *file;             // NULL for standard input
  const char *certificate_file; // or NULL
  bool prints_proof, prints_model;
  double timeout; // seconds for the whole script
} SolveOptions;

// Prints an answer for each check-sat to `out`, and errors and the reasons for unknown to `errors`.
Status solve_run(const SolveOptions *options, TextOutput out, TextOutput errors);
