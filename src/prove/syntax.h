// The languages in which provers read problems, and what may be done to a problem on its way.
#pragma once

#include "logic/first_order.h"

// Each leaves a problem that is contradictory only if the original is.
enum {
  PROVE_EXPAND_DEFINITIONS = 1 << 0, // those with quantifiers become macros too
  PROVE_DEFINITIONS_AS_AXIOMS = 1 << 1,
  PROVE_DATA_AS_AXIOMS = 1 << 2,
  PROVE_MAPS_AS_AXIOMS = 1 << 3,
  PROVE_INLINE_LETS = 1 << 4,
  PROVE_DROP_TRIGGERS = 1 << 5,
  PROVE_WEIGH_TRIGGERS = 1 << 6, // tells Z3 to stop early in a chain of instances of one axiom
  PROVE_DROP_LEMMAS = 1 << 7,    // keeps of the axioms only those that define a symbol
  PROVE_NEAR_LEMMAS = 1 << 8, // keeps lemmas and recursive definitions only for the goal's symbols
  PROVE_NEAR_FACTS = 1 << 9,  // keeps of the quantified facts the few that are most like the goal
  PROVE_DROP_QUANTIFIERS = 1 << 10,
  PROVE_PRODUCTS_AS_AXIOMS = 1 << 11, // products of unknowns become calls, which triggers can match
  PROVE_UNFOLD_ON_SIGHT = 1 << 12,   // recursive functions unfold only where the problem calls them
  PROVE_WHOLE_DEFINITIONS = 1 << 13, // one equation for a function, not one for each constructor
  PROVE_NATIVE_BIT_VECTORS = 1 << 14, // otherwise they are what the library's axioms say
  PROVE_INSTANTIATE = 1 << 15, // Z3 in this process gets no quantifier; see instances/instances.h
  PROVE_GUESS_WITNESSES = 1 << 16, // tries the problem's constants in a goal that says 'there is'
  PROVE_HIDE_RECURSION = 1 << 17,  // leaves recursive and inductive symbols to the lemmas
  PROVE_EAGER_LAMBDAS = 1 << 18,   // a lambda is applied wherever what it reads is read
  PROVE_FAR_LEMMAS = 1 << 19,      // a lemma of the library needs only the symbol that sets it off
};

// What a problem may have that calls for an attempt of its own.
enum {
  PROVE_HAS_PRODUCTS = 1 << 0,
  PROVE_HAS_BIT_VECTORS = 1 << 1,
  PROVE_HAS_LEMMAS = 1 << 2,
  PROVE_HAS_WITNESSES = 1 << 3,
  PROVE_HAS_FAR_FACTS = 1 << 4,
};

// In the order of their bits, and then NULL.
extern const char *const prove_transformation_names[];
extern const char *const prove_feature_names[];

// In these patterns, %1, %2 and %3 stand for the parts.
typedef struct {
  const char *name;
  unsigned transformations; // that it cannot do without
  bool is_smtlib;           // so it has every built-in type and symbol
  const char *boolean, *truth, *falsity;
  const char *connectives[FO_IF + 1], *equivalence;
  const char *before_name, *after_name, *between_arguments; // of a call, which ')' ends
  const char *binder, *between_binders, *forall, *exists;   // ')' ends a quantifier too
  const char *sort, *constant, *function, *between_parameters;
  const char *before_assertion, *after_assertion; // of its number
} ProveSyntax;

// NULL if there is none.
const ProveSyntax *prove_syntax_named(const char *name);
