// What many verdicts come to: totals for each property, and the causes behind the unknowns.
#pragma once

#include "ir/property.h"
#include "report/text.h"

// A new object, as docs/projects.md describes it. `records` are those of functions.
json_t *summary_make(const json_t *records, Properties properties);

void summary_print(TextOutput out, const json_t *summary);
