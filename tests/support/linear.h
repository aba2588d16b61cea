// Linear terms for tests: from text, at random, and evaluated at points.
#pragma once

#include "logic/term_map.h"

#include <glib.h>

// Variables are the letters a to z.
typedef struct {
  Arena *arena;
  GRand *random;
  Term letters[26];
} Linear;

// cmocka fixtures whose state is a Linear.
int linear_set_up(void **state);
int linear_tear_down(void **state);

// Sums such as "2x - y + 2^31" and facts that compare two of them, separated by commas.
Terms linear_list(const Linear *linear, const char *text);
Term linear_term(const Linear *linear, const char *text);

// A TermNamer whose context is a Linear.
const char *linear_name(void *linear, Term variable);

Term linear_random_sum(const Linear *linear, const Terms *variables, int magnitude);
Term linear_random_fact(const Linear *linear, const Terms *variables, int magnitude);

// A term's value, or a fact's truth, where `variables` have the values of `point`.
int64_t linear_value(Term term, const Terms *variables, const int *point);
bool linear_all_hold(const Terms *facts, const Terms *variables, const int *point);

// Steps through the cube [-radius, radius]^count from 0; false on coming back to 0.
bool linear_next_point(int *point, int count, int radius);
