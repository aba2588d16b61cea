// Goals as SMT-LIB text without polymorphism, and the solvers that read it.
#pragma once

#include "prove/goal.h"

#include <glib.h>

// Tells Z3 to stop early in a chain of instances of one axiom.
#define SMT_SELDOM " :weight 4"

typedef struct {
  FoLogic *logic;
  int serial;       // in every name: Z3 remembers the names of data types after it drops them
  bool expands_all; // definitions with quantifiers become macros too
  GString *declarations, *assertions;
  GHashTable *names; // of sorts, symbols and lambdas, by key
  FoTerms reached;   // a call of each instance of each symbol that was declared
  FoTerms pending;   // formulas that are yet to be asserted
  FoTerms bound;
} SmtWriter;

// The name of the sort, which is declared if need be.
const char *smt_sort(SmtWriter *writer, FoSort *sort);
// Whether the sort is a data type that solvers are told of. Deeply nested ones are left abstract.
bool smt_is_native(FoSort *sort);
int smt_sort_depth(FoSort *sort);
// The key of an instance among `names`.
const char *smt_key(SmtWriter *writer, int id, FoSorts instance);
const char *smt_add_name(SmtWriter *writer, const char *key, const char *hint);
void smt_assert(SmtWriter *writer, FoTerm *formula);

// Commands that are unsatisfiable only if the goal holds. The caller frees them.
char *smt_problem(FoLogic *logic, ProveAxioms axioms, const ProveFacts *facts, FoTerm *goal,
                  bool expands_all, int serial);

// A number that no earlier problem for these solvers had.
int smt_next_serial(ProveSolvers *solvers);

// These return whether the problem was found unsatisfiable.
bool smt_ask_z3(ProveSolvers *solvers, const char *problem, int steps, bool uses_models);
bool smt_ask_others(const char *problem);
