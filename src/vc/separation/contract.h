// The annotations of a program as formulas. Each is translated when first needed.
#pragma once

#include "base/budget.h"
#include "base/rejection.h"
#include "ir/annotation.h"
#include "logic/collections.h"
#include "prove/goal.h"
#include "vc/separation/formula.h"

// What an assertion or a loop says.
typedef struct {
  SepFormula formula;
  FoTerm *variant; // may be NULL
  const SepOrigin *variant_origin;
} SepClauses;

typedef struct {
  FoTerm *start, *size; // in bytes
} SepRange;

typedef struct {
  FoTerms entry;   // a variable for each parameter's value on entry
  FoTerms current; // and for each register's value at a point
  FoTerm *result;
  SepClauses pre; // its names keep their meaning in all the others
  SepFormula post;
  SepClauses *points;        // one for each of the function's
  SepFormula coverage;       // of its behaviors, which the precondition must imply
  const AcslClause *assigns; // one with locations if there is any; or NULL
  VEC(SepRange) assigned;
  bool is_spatial, may_diverge;
  bool uses_addresses; // it orders, moves or quantifies over pointers
} SepContract;

typedef struct SepDefinition SepDefinition;

typedef struct {
  FoLogic *logic;
  const FoLists *lists;
  const Integers *integers;
  ProveSolvers *solvers; // to show that recursive functions end
  const Program *program;
  Rejection *rejection; // for what is wrong or not supported; the theory is then of no use
  Budget steps;         // of translation
  FoTerms globals;      // the address of each
  SepContract **contracts;
  SepDefinition *definitions;
  VEC(SepPredicate *) predicates; // the recursive ones, each after those that it uses
  int studied_count;              // of those, which have their lemmas
  VEC(FoType *) types;            // abstract ones
  SepShapes shapes;               // of the structs that formulas have arrays of
  ProveAxioms standard;           // of lists and integers
} SepTheory;

SepTheory *sep_theory_new(FoLogic *logic, const Program *program, ProveSolvers *solvers,
                          Rejection *rejection);

// A function with no contract requires and ensures `emp`.
const SepContract *sep_contract_of(SepTheory *theory, const Function *function);

// The lemmas of lists, and the program's axioms and lemmas that come before `end` (all, if that is
// NULL) and can be translated.
ProveAxioms sep_theory_axioms(SepTheory *theory, const AcslDefinition *end);

// What a lemma says.
FoTerm *sep_theory_statement(SepTheory *theory, const AcslDefinition *lemma);

// The type of the values in a register.
Scalar sep_register_type(const Program *program, const Function *function, int index);
