// Hash-consed terms behind 32-bit handles: equal terms have equal handles. Like large numbers, they
// are immutable values, interned for the life of the process or of a scope.
//
// Numbers and pointers are linear sums in normal form. A pointer is a block and a byte offset; its
// sum has one variable of sort SORT_POINTER, its root, with coefficient 1. A sum with no root
// points into no block, so the null pointer is the constant 0.
#pragma once

#include "base/num.h"
#include "base/vec.h"

typedef uint32_t Term;
typedef VEC(Term) Terms;

enum { TERM_NONE, TERM_TRUE, TERM_FALSE, TERM_ZERO };

typedef enum { SORT_INTEGER, SORT_POINTER, SORT_BOOLEAN } Sort;

typedef enum {
  TERM_SUM,         // constant + monomials; a variable is the sum whose one monomial is itself
  TERM_TRUTH,       // TERM_TRUE or TERM_FALSE
  TERM_NONNEGATIVE, // sum >= 0, over the integers, with coprime coefficients
  TERM_EQUATION,    // sum == 0, with coprime coefficients, the first of them positive
  TERM_DISEQUATION, // sum != 0, likewise
  TERM_CALLBACK,    // see term_callback
  TERM_PARITY,      // the exclusive or of the variables with odd coefficients is 0; no constant
} TermKind;

typedef struct {
  Num coefficient; // not 0
  Term variable;
} Monomial;

typedef struct {
  Num constant;
  TermKind kind;
  Sort sort;
  Term root; // the first variable of sort SORT_POINTER, if any
  uint32_t hash;
  int tag; // of a variable: as given to term_variable
  int count;
  Monomial monomials[]; // by increasing variable
} TermNode;

extern const TermNode **term_nodes;

static inline const TermNode *term_node(Term term) { return term_nodes[term]; }
static inline TermKind term_kind(Term term) { return term_node(term)->kind; }
static inline Term term_root(Term term) { return term_node(term)->root; }
static inline bool term_is_constant(Term sum) { return term_node(sum)->count == 0; }
static inline Num term_constant(Term term) { return term_node(term)->constant; }
static inline bool term_is_variable(Term term) {
  return term_node(term)->count == 1 && term_node(term)->monomials[0].variable == term;
}

// Closing a scope ends the terms that were made in it, so that the table stays small, and handles
// do not depend on earlier work.
typedef struct {
  Arena *arena;
  uint32_t count, capacity;
} TermScope;

TermScope term_scope_open(void);
void term_scope_close(TermScope scope);

// A new variable. Tags are for the layer that makes it; ordinary variables have tag 0.
Term term_variable(Sort sort, int tag);
static inline Term term_fresh(Sort sort) { return term_variable(sort, 0); }

Term term_number(Num value);
static inline Term term_int(int64_t value) { return term_number(num(value)); }

// a + factor * b
Term term_add_scaled(Term a, Num factor, Term b);
Term term_add_constant(Term a, Num constant);
static inline Term term_add(Term a, Term b) { return term_add_scaled(a, num(1), b); }
static inline Term term_subtract(Term a, Term b) { return term_add_scaled(a, num(-1), b); }
static inline Term term_scale(Num factor, Term a) { return term_add_scaled(TERM_ZERO, factor, a); }
static inline Term term_plus(Term a, int64_t offset) { return term_add_constant(a, num(offset)); }

// The sum or fact of that kind, normalised. Sorts and overwrites `monomials`, which may repeat a
// variable or have zero coefficients. A fact without variables becomes TERM_TRUE or TERM_FALSE.
Term term_make(TermKind kind, Num constant, Monomial *monomials, int count);

// A fact about a sum, and the sum that a fact is about.
Term term_fact(TermKind kind, Term sum);
static inline Term term_operand(Term fact) { return term_fact(TERM_SUM, fact); }

// The fact about a - b + offset, made without interning that sum.
Term term_compare(TermKind kind, Term a, Term b, int offset);
static inline Term term_le(Term a, Term b) { return term_compare(TERM_NONNEGATIVE, b, a, 0); }
static inline Term term_lt(Term a, Term b) { return term_compare(TERM_NONNEGATIVE, b, a, -1); }
static inline Term term_eq(Term a, Term b) { return term_compare(TERM_EQUATION, a, b, 0); }
static inline Term term_ne(Term a, Term b) { return term_compare(TERM_DISEQUATION, a, b, 0); }

// That the pointer is null or a function that does what `model` does; with TERM_NONE for that, one
// that returns and touches no memory of ours.
static inline Term term_callback(Term pointer, Term model) {
  return term_fact(TERM_CALLBACK, model ? term_subtract(pointer, model) : pointer);
}

// The `model` of such a fact, or TERM_NONE.
Term term_callback_model(Term fact);

// Of any fact but TERM_CALLBACK and TERM_PARITY.
Term term_not(Term fact);

Num term_coefficient(Term term, Term variable);
static inline bool term_mentions(Term term, Term variable) {
  return num_sign(term_coefficient(term, variable)) != 0;
}

// Whether the sum's remainder by a positive number is the same for all values of its variables.
bool term_residue(Term sum, Num modulus, Num *residue);

// Replaces all variables at once. `lookup` returns TERM_NONE for those that stay.
typedef Term TermLookup(void *context, Term variable);
Term term_rewrite(Term term, TermLookup *lookup, void *context);
Term term_replace(Term term, Term variable, Term value);

bool terms_contain(const Terms *terms, Term term);
void terms_add(Arena *arena, Terms *set, Term term);
void terms_add_variables(Arena *arena, Terms *set, Term term);
