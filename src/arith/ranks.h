// Small sets of variables in increasing order, which number their members.
#pragma once

#include "logic/term.h"

// The position of the first variable that is not below `variable`.
static inline int ranks_find(const Terms *variables, Term variable) {
  int low = 0, high = variables->count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (variables->items[middle] < variable) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Adds the variables of the term, for which there must be room.
static inline void ranks_add(Terms *variables, const TermNode *node) {
  for (int i = 0; i < node->count; i++) {
    Term variable = node->monomials[i].variable;
    int at = ranks_find(variables, variable);
    if (at < variables->count && variables->items[at] == variable) continue;
    for (int j = variables->count++; j > at; j--) variables->items[j] = variables->items[j - 1];
    variables->items[at] = variable;
  }
}
