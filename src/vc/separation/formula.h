// Formulas of separation logic with first-order data, in disjunctive normal form.
#pragma once

#include "ir/ir.h"
#include "vc/separation/term.h"

// Where a part of a formula was written.
typedef struct {
  Position position;
  const char *text;  // of its clause
  const char *brief; // of a predicate's use, such as "list(x, s)"
  bool is_constant;  // of a local that only its initializer may write
} SepOrigin;

// Each comment lists the atom's terms.
typedef enum {
  SEP_CELL,   // address, value: an initialised scalar
  SEP_BYTES,  // address, size: memory that may not be initialised
  SEP_ARRAY,  // address, length; for each member, a map to its values and the set where it has one
  SEP_BLOCK,  // address, size: the right to free that block, but none of its bytes
  SEP_FAMILY, // a set of addresses of objects, and for each member a map from them to its values
  SEP_INSTANCE, // the arguments of a recursive predicate, and then the size of its derivation
  SEP_WAND,     // the arguments of `predicate` and then of `hole`: with the hole, it is the whole
  SEP_HINT,     // the arguments of a predicate that was replaced by its body; it owns nothing
} SepKind;

enum { SEP_ADDRESS, SEP_VALUE = 1, SEP_SIZE = 1, SEP_LENGTH = 1 };
static inline int sep_contents(int member) { return 2 + 2 * member; }
static inline int sep_initialised(int member) { return 3 + 2 * member; }

typedef struct {
  int64_t offset;
  Scalar type;
} SepMember;

// The objects of a family, or an array's elements. Bytes outside the members may not be
// initialised.
typedef struct {
  int64_t size;
  bool is_heap;
  VEC(SepMember) members; // by offset
} SepShape;
typedef VEC(const SepShape *) SepShapes;

typedef struct SepPredicate SepPredicate;

// A part of a formula, or of a symbolic heap. Once shared it does not change.
typedef struct {
  SepKind kind;
  FoTerms terms;
  Scalar type;    // of a cell
  bool is_zeroed; // of bytes
  bool is_kept;   // in a lemma: it must be owned, and stays
  bool is_direct; // in a lemma: it must be there as it is, and is not made by folding
  const SepShape *shape;
  const SepPredicate *predicate, *hole;
  const SepOrigin *origin;
} SepAtom;
typedef VEC(const SepAtom *) SepAtoms;

typedef struct {
  FoTerm *formula;
  const SepOrigin *origin;
  bool is_only_checked; // it says that reads are in range, and is never assumed
  bool is_guard;        // it compares the pointers that a predicate is given
} SepClaim;
typedef VEC(SepClaim) SepClaims;

// For some values of the variables, the heap is made of the atoms and the claims hold.
typedef struct {
  FoTerms variables;
  SepAtoms atoms;
  SepClaims claims;
} SepCase;

// One of the cases holds, for some values of `names`.
typedef struct {
  FoTerms names; // the logical variables that this formula introduces
  VEC(SepCase) cases;
} SepFormula;

struct SepPredicate {
  const char *name;
  FoTerms parameters;
  VEC(bool) is_pointer; // for each parameter
  int root;             // the parameter that points to the first object
  const Layout *node;   // what the root points to, if no other parameter is a pointer
  bool is_recursive;    // then the parameters end with the size, and uses are instances
  SepFormula body;      // reads no memory
  FoTerm *invariant;    // what every instance implies of the parameters; may be NULL
  VEC(SepCase) lemmas;  // other ways to make an instance, each from one that is there
};

// A symbol that stands for what memory holds at the address to which it is applied.
typedef struct {
  FoSymbol symbol;
  Scalar type;
  bool is_old;           // on entry to the function
  bool asks_initialised; // it tells whether the value is initialised
} SepRead;

FoTerm *sep_read(FoLogic *logic, SepRead read, FoTerm *address);
// NULL unless the term is a read.
const SepRead *sep_as_read(const FoTerm *term);
bool sep_has_read(const FoTerm *term);

const SepAtom *sep_atom(FoLogic *logic, SepAtom atom);
const SepAtom *sep_atom_with(FoLogic *logic, const SepAtom *atom, int index, FoTerm *term);
const SepAtom *sep_atom_substitute(FoLogic *logic, const SepAtom *atom, SepBindings bindings);
static inline FoTerm *sep_term(const SepAtom *atom, int index) { return atom->terms.items[index]; }
// Where the atom's memory starts; NULL for a family.
FoTerm *sep_atom_root(const SepAtom *atom);
// The bytes of a cell, an array, or bytes; NULL for other atoms.
FoTerm *sep_atom_size(FoLogic *logic, const SepAtom *atom);
// The atoms of one object of a family, whose members have those values.
SepAtoms sep_shape_atoms(FoLogic *logic, const SepShape *shape, FoTerm *address, FoTerms values,
                         const SepOrigin *origin);
const SepShape *sep_scalar_shape(FoLogic *logic, Scalar type);
// The member of that type that lies so many bytes into an array of the shape, or -1. Leaves in
// `distance` the index of its element.
int sep_shape_find(const SepShape *shape, Scalar type, SepSum *distance);
bool sep_shape_equal(const SepShape *a, const SepShape *b);

// These leave alone any copy of the vector.
void sep_atoms_add(FoLogic *logic, SepAtoms *atoms, const SepAtom *atom);
void sep_atoms_remove(FoLogic *logic, SepAtoms *atoms, const SepAtom *atom);
// Adds each conjunct by itself.
void sep_claims_add(FoLogic *logic, SepClaims *claims, SepClaim claim);

// Gives a new variable to each of `variables` that is not bound, and returns those.
FoTerms sep_bind_fresh(FoLogic *logic, SepBindings *bindings, FoTerms variables);
// The case at the bindings, which are extended; its `variables` are those that are new. If there is
// an origin, it replaces those of the parts.
SepCase sep_case_instantiate(FoLogic *logic, const SepCase *pattern, SepBindings *bindings,
                             const SepOrigin *origin);

SepFormula sep_formula_of(FoLogic *logic, SepCase only);
SepFormula sep_formula_star(FoLogic *logic, SepFormula a, SepFormula b);
// An instance of a recursive predicate, or the body of another, with a hint.
SepFormula sep_formula_use(FoLogic *logic, const SepPredicate *predicate, FoTerms arguments,
                           const SepOrigin *origin);
// How many arguments a use of the predicate is written with.
static inline int sep_arity(const SepPredicate *predicate) {
  return predicate->parameters.count - predicate->is_recursive;
}
