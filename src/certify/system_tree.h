// Integer transition systems as coq/Systems.v has them. Location 0 is a new one, from which a run
// enters the system's first; the others follow in their order.
#pragma once

#include "arith/system.h"
#include "certify/linear_tree.h"
#include "entail/calculus/formula.h"

// Replaces variables by those of a theory, numbered in the order in which they are met.
typedef struct {
  Theory *theory;
  TermMap map;
} Numberer;

Term numberer_sum(Numberer *numberer, Term sum);
LinearFact numberer_fact(Numberer *numberer, Term fact);

// Of the variables that a Numberer gives.
Numbering numbering_of_theory(void);

json_t *sums_tree(const Terms *sums);
json_t *facts_tree(const LinearFacts *list);

typedef struct {
  const Transition *original;
  Numberer numberer; // the source's variables come first
  LinearFacts guard;
  Terms updates;
} NumberedTransition;

typedef struct {
  Numberer numberer;
  LinearFacts assumed;
  VEC(NumberedTransition) outgoing;
} NumberedLocation;

typedef struct {
  Theory *theory;
  VEC(NumberedLocation) locations;
} NumberedSystem;

NumberedSystem system_number(Arena *arena, const System *system);
json_t *system_tree(const NumberedSystem *system);

// `names` has, for each location, an object with a "remark" and the names of its "variables".
void system_describe(GString *text, const json_t *statement, const json_t *names);
