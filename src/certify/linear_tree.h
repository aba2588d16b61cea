// Sums, facts and refutations as trees.
#pragma once

#include "certify/linear.h"
#include "certify/tree.h"

// Gives each variable the number that it has in Coq.
typedef struct {
  int (*number)(const void *context, Term variable);
  const void *context;
} Numbering;

// Its variables are in increasing order.
json_t *sum_tree(Term sum, Numbering numbering);

json_t *fact_tree(LinearFact fact, Numbering numbering);
json_t *refutation_tree(const Refutation *refutation, Numbering numbering);

// Append a sum or a fact that Coq has accepted. Variable n is shown as the string `names[n]`, or
// else as _n.
void sum_describe(GString *text, const json_t *sum, const json_t *names);
void fact_describe(GString *text, const json_t *fact, const json_t *names);
