// What the parts of the reader share. Each rejects what it does not understand.
#pragma once

#include "base/rejection.h"
#include "exec/written/written.h"
#include "ir/annotation.h"

struct Written {
  Machine *machine;
  Arena *arena;
  Rejection *rejection;
  WrittenFunction **functions;  // by index
  Predicate **predicates;       // by definition
  Predicates unfinished;        // whose rules are being read
  Predicates borrowing, owning; // in step
};

typedef struct {
  Term term;
  const Layout *layout; // its C type; NULL for a mathematical integer
} Typed;

typedef struct {
  const char *name;
  Typed value; // with no term if it is only declared
} Name;

// One disjunct, while it is read.
typedef struct Scope {
  Written *written;
  const Function *function;  // NULL in a predicate
  const struct Scope *entry; // the precondition, in a clause that comes after it
  int first_register;        // the slot of register 0
  int result;                // the slot of \result, or -1
  bool has_locals;           // all the registers have slots, and not only the parameters
  VEC(Name) names;
  Heap heap;
  Terms limits;  // facts that hold of all real memory
  bool is_false; // it speaks of a structure that the precondition's case does not have
} Scope;

typedef VEC(Scope) Scopes;

#define refuse(scope, term, ...) reject((scope)->written->rejection, (term)->position, __VA_ARGS__)

static inline bool acsl_is(const Acsl *term, AcslKind kind, const char *text) {
  return term->kind == kind && strcmp(term->text, text) == 0;
}

static inline bool layout_is_pointer(const Layout *layout) {
  return layout && layout->kind == LAYOUT_SCALAR && layout->scalar.kind == SCALAR_POINTER;
}

// `expected` gives its type to a name that is new; it may be NULL.
Typed read_value(Scope *scope, const Acsl *term, const Layout *expected);
Term read_pointer(Scope *scope, const Acsl *term);
Term read_integer(Scope *scope, const Acsl *term);

// The member of a struct or union, looking into anonymous ones. Adds its offset.
const Field *layout_find_member(const Layout *layout, const char *name, int64_t *offset);

Chunk *scope_chunk(const Scope *scope, const Acsl *place, Term address);

bool is_atom(const Scope *scope, const Acsl *term);
void read_atom(Scope *scope, const Acsl *atom);

// Whether the term is a call that says more of a chunk's contents, which it then applies.
bool read_contents(Scope *scope, const Acsl *term);

const Predicate *read_predicate(Written *written, const Acsl *use);

// The satisfiable disjuncts of the conjunction of the formulas, each read in a copy of `start`.
Scopes read_formulas(const Scope *start, const Acsls *formulas);

// Takes the names off the values that only one cell holds.
void heap_forget_lone_values(Heap *heap);

// The heap with blocks from malloc for the nodes of borrowed structures. Returns whether it had
// any.
bool heap_own_nodes(Written *written, Heap *heap);
