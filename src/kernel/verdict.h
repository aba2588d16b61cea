// What is known of one function. Only the kernel sets a verdict other than unknown.
#pragma once

#include "ir/input.h"
#include "ir/property.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_PROVED, VERDICT_REFUTED } Verdict;

// A violation in a refuted function, or what stands in the way of an unknown one.
typedef struct {
  Property property;
  Position position;
  const char *message;
  const char *detail; // such as "freed at line 20"; may be NULL
  const char *input;  // such as "x is a list of one cell"; may be NULL
} Finding;

typedef struct {
  Position position;
  Verdict verdict;
  const char *reason;    // why a proved loop ends, such as "n - i falls"; may be NULL
  const char *invariant; // if one was inferred and is shown
  bool may_go_on;        // it has excused rounds, and so need not end
} LoopVerdict;

// Proofs of one function, each from one case of its precondition.
typedef VEC(const struct Checked *) Proofs;

typedef struct {
  const Function *function;
  Verdict verdict;
  const char *precondition, *postcondition; // NULL unless a contract was checked
  Strings predicates;                       // definitions of those that the contract names
  const char *recursion;                    // why its recursion ends; may be NULL
  Strings notes;                            // what qualifies the verdict "proved"
  Strings assumed;                          // what it takes on trust, for the report to list
  Ints premises;                            // the functions whose contracts it needs proved
  bool may_leave_unset; // what it returns or writes, though callers take that to be initialised
  VEC(LoopVerdict) loops;
  VEC(Finding) findings;
  const Input *counterexample;   // of a refuted function
  const struct Checked *proof;   // of a proved function whose contract was inferred
  const struct Checked *safety;  // of the first case, for certificates
  const struct Ranking *ranking; // likewise; NULL if progress was not asked for
  Proofs further_cases;          // of its precondition, beside that of `proof`
  Properties proved;             // of an unknown function: those that hold all the same
  Strings explanation;           // of how, if that was asked for
} Judgement;
