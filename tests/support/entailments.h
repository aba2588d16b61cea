// Random entailments over random definitions, as data and as SMT-LIB text.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { RECORD = -1, NIL = -1, PREDICATES = 2, MOST_VARIABLES = 8, MOST_PLACES = 16 };

// A record has an address and two fields, of which the second counts only in wide problems.
typedef struct {
  int predicate, arguments[3];
} Piece;

typedef struct {
  int a, b;
  bool are_equal;
} Comparison;

// Variables from `free_count` on are existential, and records give them their values.
typedef struct {
  int free_count, variable_count, piece_count, comparison_count;
  Piece pieces[10];
  Comparison comparisons[3];
} Shape;

typedef struct {
  GRand *random;
  int fields, rule_counts[PREDICATES];
  Shape rules[PREDICATES][3], left, right;
  bool is_open;
  int places; // of the heap under test; place i has address i + 1
  int contents[MOST_PLACES][2];
} Problem;

// The environment's SUREFOOT_SEED picks other problems.
GRand *problem_random_new(void);

// Each draws the next problem, with records of so many fields: one about list segments or binary
// trees, or one about any two predicates.
void problem_draw_segments(Problem *problem, int fields);
void problem_draw_predicates(Problem *problem, int fields);

GString *problem_text(const Problem *problem);
