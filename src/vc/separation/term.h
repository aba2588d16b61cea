// First-order terms, as symbolic execution needs them: folded, compared, and taken as sums.
//
// A pointer is an integer: 0 for null, and otherwise its block's base plus its offset in bytes.
// Bases are positive and so far apart that no arithmetic leads from one block to another.
#pragma once

#include "vc/c/integer.h"

// These four give sums in a normal form.
FoTerm *sep_add(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *sep_subtract(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *sep_scale(FoLogic *logic, FoTerm *a, Num factor);
FoTerm *sep_shift(FoLogic *logic, FoTerm *a, int64_t distance);

FoTerm *sep_equal(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *sep_less(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *sep_at_most(FoLogic *logic, FoTerm *a, FoTerm *b);
FoTerm *sep_and(FoLogic *logic, FoTerm *a, FoTerm *b);
// `0 <= index < length`.
FoTerm *sep_is_index(FoLogic *logic, FoTerm *index, FoTerm *length);
// A new variable with the name and sort of the term.
FoTerm *sep_fresh(FoLogic *logic, const FoTerm *like);

// The operator of SMT-LIB that the term applies, or "".
const char *sep_operator(const FoTerm *term);
// Equal but for the names of bound variables.
bool sep_is_same(const FoTerm *a, const FoTerm *b);
// Made of variables, numbers, arithmetic and connectives only.
bool sep_is_plain(const FoTerm *term);
bool sep_mentions_any(const FoTerm *term, FoTerms variables);
int sep_index_of(FoTerms terms, const FoTerm *term);

// Values of variables. Copies may be extended apart from one another.
typedef struct {
  FoTerms from, to;
} SepBindings;

void sep_bind(FoLogic *logic, SepBindings *bindings, FoTerm *variable, FoTerm *value);
// The latest value of the variable, or NULL.
FoTerm *sep_lookup(SepBindings bindings, const FoTerm *variable);
// Returns the term itself if nothing in it is bound.
FoTerm *sep_substitute(FoLogic *logic, FoTerm *term, SepBindings bindings);

typedef struct {
  FoTerm *term;
  Num factor; // not 0
} SepSummand;

typedef struct {
  VEC(SepSummand) summands;
  Num constant;
} SepSum;

// Equations that eliminate variables, newest first.
typedef struct SepAlias {
  const FoTerm *variable;
  FoTerm *value;
  const struct SepAlias *next;
} SepAlias;

// `a - b`, without the variables that have aliases. `b` may be NULL, for 0.
SepSum sep_difference(FoLogic *logic, const SepAlias *aliases, FoTerm *a, FoTerm *b);
FoTerm *sep_sum_term(FoLogic *logic, SepSum sum);
// Fails, and leaves the sum alone, unless each of its numbers is a multiple.
bool sep_sum_divide(SepSum *sum, Num divisor);
// Adds what `a == b` says of its newest variable, if it can be solved for that.
const SepAlias *sep_alias(FoLogic *logic, const SepAlias *aliases, FoTerm *a, FoTerm *b);
// Whether `address` is `base` plus something else, and if so how many bytes further it is.
bool sep_is_based_on(FoLogic *logic, const SepAlias *aliases, FoTerm *address, FoTerm *base,
                     SepSum *distance);

// If the formula is an equation that determines one of the unknowns, sets that and its value, which
// mentions none of them.
bool sep_solve_equation(FoLogic *logic, FoTerms unknowns, const FoTerm *formula, FoTerm **unknown,
                        FoTerm **value);
