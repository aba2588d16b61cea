// The recheck command.
#pragma once

#include "report/report.h"

typedef struct {
  const char *certificate;
  const char *source; // or NULL
  double timeout;     // seconds for Coq
} RecheckOptions;

// Prints each claim that Coq proves to `out`, and errors to `errors`.
Status recheck_run(const RecheckOptions *options, TextOutput out, TextOutput errors);
