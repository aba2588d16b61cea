// The flat encoding of symbolic heaps in which proofs are written and checked. A chunk and an
// instance are both atoms, and variables are numbered, so that fresh ones need no names and a proof
// replays the same way wherever it is checked. Everything in this folder is trusted.
#pragma once

#include "logic/heap.h"

typedef struct Symbol Symbol;

static inline bool ints_contain(const Ints *set, int member) {
  vec_each (each, set)
    if (*each == member) return true;
  return false;
}

// A set of arguments, of the first 64.
typedef uint64_t Arguments;

static inline Arguments argument_bit(int index) { return index < 64 ? (Arguments)1 << index : 0; }

// A record's arguments are its address and its fields. The members after those are for atoms on the
// left of a sequent.
typedef struct {
  const Symbol *symbol;
  const Term *arguments; // shared, and never changed
  Arguments allocated;   // those known to be addresses in the atom's own heap
  bool is_decided;       // its summary has no more to say
  bool is_framed;        // its heap lies beside the heap that the sequent is about
  bool is_examined;      // no part of the meaning: a search's mark, which a substitution clears
} Atom;

typedef struct {
  VEC(Atom) atoms;
  Terms facts;
} Formula;

// The first variables are the symbol's parameters, and the others are existential.
typedef struct {
  Formula body;
  int variable_count;
} Clause;

// Something true of some of a predicate's models, said of its parameters.
typedef struct {
  Terms facts;
  Arguments allocated;
  bool is_empty;
} Situation;

// A kind of record, or a predicate.
struct Symbol {
  int index, arity;
  Terms parameters;
  bool is_record;
  VEC(Clause) clauses;
  Arguments roots; // the parameters at which some clause has a record

  // The summary, which a search proposes and summary_holds checks: each model is in `always` and in
  // one of the `cases`.
  Situation always;
  VEC(Situation) cases;

  // What it stands for: a chunk with all the cells of its kind, or an instance without its terms.
  Chunk chunk;
  Instance instance;
};

typedef struct {
  Arena *arena;
  VEC(Symbol *) symbols;
  Terms variables[2][2]; // by sort, by whether existential, and by number
  bool has_sizes;        // the last argument of each predicate is its size
  // Records also say which of their cells are defined, and then whether all their other bytes are.
  bool tracks_definedness;
  int64_t first_address; // above every constant that is used as a pointer
} Theory;

Term theory_variable(Theory *theory, Sort sort, int number, bool is_existential);

// Its summary starts as one that says nothing.
Symbol *theory_add_symbol(Theory *theory, const Sort *sorts, int arity);

// Also notes the roots that it has.
void symbol_add_clause(Arena *arena, Symbol *symbol, Clause clause);

static inline int variable_number(Term variable) { return (-1 - term_node(variable)->tag) / 2; }
static inline bool variable_is_existential(Term variable) {
  return (-1 - term_node(variable)->tag) % 2;
}

bool term_has_existential(Term term);

// Whether a term has only universal variables of the theory's making, numbered below `count`.
bool term_is_universal(Term term, int count);

// The universal variables numbered below `count` become `values`. Each other variable becomes one
// with `shift` added to its number.
typedef struct {
  Theory *theory;
  const Term *values;
  int count, shift;
  bool is_existential; // of the shifted variables
} Instantiation;

Term term_instantiate(Term term, const Instantiation *instantiation);

// Of a fact over a symbol's parameters.
Term fact_of_atom(Term fact, const Atom *atom);

// Appends an instance of `added`.
void formula_conjoin(Arena *arena, Formula *formula, const Formula *added,
                     const Instantiation *instantiation);

Formula formula_copy(Arena *arena, const Formula *formula);

void terms_replace(Terms *terms, Term variable, Term value);
void formula_replace(Arena *arena, Formula *formula, Term variable, Term value);

// Solves an equation for a variable with coefficient 1 or -1 that is numbered from `lowest` on, and
// is existential if that is asked. Prefers pointers, then high numbers.
bool equation_solve(Term fact, int lowest, bool only_existential, Term *variable, Term *value);

// Whether the atom has the variable in an argument.
bool atom_mentions(const Atom *atom, Term variable);
