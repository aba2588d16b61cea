// Goals as text for a prover, without polymorphism and with only the axioms that bear on them.
#pragma once

#include "prove/driver.h"
#include "prove/goal.h"

#include <glib.h>

// The formula is to follow from the facts.
typedef struct {
  const ProveFacts *facts;
  FoTerm *formula;
} ProvePart;
typedef VEC(ProvePart) ProveParts;

typedef struct {
  char *text;      // declarations and assertions that contradict each other only if the part holds
  char *questions; // for Z3: the value of each term that was to be shown, and then a line "|"
  unsigned features; // that it has
  GArray *sources;   // of its axioms and definitions
} Problem;

// `serial` is in every name, since Z3 remembers the names of data types after it drops them.
Problem problem_write(FoLogic *logic, const ProveAttempt *attempt, ProveAxioms axioms,
                      ProvePart part, ProveShown shown, int serial);
void problem_clear(Problem *problem);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, problem_clear)

// The rest is shared by the parts of the writer.
typedef struct {
  FoLogic *logic;
  const ProveDriver *driver;
  const ProveSyntax *syntax;
  unsigned transformations, features;
  int serial, assertion_count;
  bool hides_recursion; // recursive symbols that are met now stay undefined
  GString *declarations, *assertions;
  GArray *sources;
  GHashTable *names; // of sorts, symbols and lambdas, by key
  FoTerms reached;   // a call of each instance of each symbol that was declared
  FoTerms pending;   // formulas that are yet to be asserted
  FoTerms sighted;   // calls of recursive functions, with no bound variable
  FoTerms bound;
} ProblemWriter;

// Sorts and names (problem_sort.c).
// The name of the sort, which is declared if need be.
const char *problem_sort(ProblemWriter *writer, FoSort *sort);
// What the prover itself calls the sort, or NULL.
const char *problem_builtin_sort(const ProblemWriter *writer, FoSort *sort);
// Whether the sort is declared as a data type. Deeply nested ones are left abstract.
bool problem_is_native(const ProblemWriter *writer, FoSort *sort);
int problem_sort_depth(FoSort *sort);
// The key of an instance among `names`.
const char *problem_key(ProblemWriter *writer, int id, FoSorts instance);
const char *problem_add_name(ProblemWriter *writer, const char *key, const char *hint);
// Appends the pattern with the parts in place of %1, %2 and %3.
void problem_fill(GString *out, const char *pattern, const char *first, const char *second,
                  const char *third);

// Terms (problem_term.c).
void problem_write_term(ProblemWriter *writer, GString *out, FoTerm *term);
// Whether the symbol is written by its name in SMT-LIB.
bool problem_is_builtin(const ProblemWriter *writer, const FoSymbol *symbol);
// Asserts the formula and all that is pending.
void problem_assert(ProblemWriter *writer, FoTerm *formula);

// What gives symbols their meaning (problem_theory.c). Each adds to `pending`.
FoTerms problem_variables_like(FoLogic *logic, FoTerms terms);
// For all the variables, `trigger` equals or implies `meaning`.
void problem_add_rule(ProblemWriter *writer, FoTerms variables, FoKind kind, FoTerm *trigger,
                      FoTerm *meaning);
// The definition or the rules of a symbol, given its call on variables.
void problem_add_meaning(ProblemWriter *writer, FoTerm *call);
void problem_add_data(ProblemWriter *writer, FoSort *sort);
// What a map holds after a store, given its call on variables.
void problem_add_store(ProblemWriter *writer, FoTerm *call);
// Declares `times`, `quotient` and `remainder` in SMT-LIB, at once.
void problem_add_products(ProblemWriter *writer);

// Adds to `pending` those facts that the transformations leave (problem_fact.c).
void problem_add_facts(ProblemWriter *writer, ProvePart part);

// Hints for a goal (problem_hint.c). Each adds to `pending`.
void problem_add_likenesses(ProblemWriter *writer, ProveAxioms axioms, FoTerm *formula);
void problem_add_witnesses(ProblemWriter *writer, ProveAxioms axioms, ProvePart part);
