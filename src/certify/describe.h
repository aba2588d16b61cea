// Statements about heaps as text. Coq has accepted them; the names may be any JSON. Their members
// "variables" and "symbols" are used if they are arrays of distinct, plain names.
#pragma once

#include "base/num.h"

#include <glib.h>
#include <jansson.h>

// That member of the names if it is such an array, and otherwise NULL.
const json_t *plain_labels(const json_t *names, const char *member);

void number_describe(GString *text, const json_t *number);

// Its existential variables are numbered from `first`. `variables` and `symbols` are arrays of
// labels, or NULL.
void clause_describe(GString *text, const json_t *clause, Num first, const json_t *variables,
                     const json_t *symbols);

// A line for each clause of each predicate that the statement calls. The theory is a part of it.
void theory_describe(GString *text, const json_t *theory, const json_t *statement,
                     const json_t *symbols);

void valid_describe(GString *text, const json_t *entailment, const json_t *names);
void invalid_describe(GString *text, const json_t *entailment, const json_t *names);
