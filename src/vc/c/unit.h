// Verification conditions of C functions with ACSL annotations.
#pragma once

#include "ir/property.h"
#include "vc/c/term.h"

#include <glib.h>

// Something to prove: the goal, or if that has no formula one of the alternatives.
typedef struct {
  ProveGoal goal;
  Property property;
  Alternatives alternatives;
  int hidden_axioms; // how many of the unit's last axioms it may not use
  const char *guess; // names the guessed invariant that it is about; NULL if there is none
  const Loop *loop;  // of the function itself, if it is that this loop ends
  bool is_recursion; // it is that the function's recursion ends
} Obligation;

typedef struct {
  const Function *function;
  Properties properties;
  bool is_whole_program;
  bool infers;         // what loops and recursion lack
  bool guesses_always; // bounds are guessed for loops that lack nothing, too
  GHashTable *refuted; // the names of guesses not to make
} CTask;

typedef struct {
  CTheory *theory;
  Diagnostic error; // what is ill-typed or not supported, if it has a message; nothing else counts
  ProveAxioms axioms;
  VEC(Obligation) obligations;
  const ProveFacts *start;         // the precondition
  ProveShown arguments;            // the integer parameters
  VEC(const Function *) entered;   // the functions with no contract whose code it goes through
  VEC(const Function *) contracts; // that it relies on
  Strings assumed;                 // what else it takes on trust, besides axioms
  bool may_leave_unset;    // it may copy uninitialised bytes to its result or its caller's memory
  bool has_complete_loops; // for which no bounds were guessed
  bool proves_ending;      // on every input
} CUnit;

// For a function with code, or one that stands for lemmas.
CUnit *cunit_generate(CTheory *theory, CTask task);
