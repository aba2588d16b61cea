// ACSL's terms, typed and translated to first-order ones, and the logic that a program declares.
#pragma once

#include "base/rejection.h"
#include "ir/annotation.h"
#include "vc/c/memory.h"

typedef enum { TYPED_INTEGER, TYPED_TRUTH, TYPED_POINTER, TYPED_OBJECT, TYPED_ABSTRACT } TypedKind;

// An object is its address and the memory that it is in. An array is an object until it is used as
// a pointer.
typedef struct {
  TypedKind kind;
  CValue value;         // a formula or an abstract value is in `number`
  const Layout *layout; // of an object, of what a pointer points to, or of a C integer
  FoTerm *contents;     // of an object
  int shift;            // of an object that is a bit-field
} Typed;

// The program's state at a label. A register that holds nothing has no `number`.
typedef struct {
  FoTerm *contents, *extents;
  const CValue *registers;
  int register_count;
  FoSymbol *blank;  // whether a byte of a block is uninitialised; NULL if none is
  bool is_abstract; // it is a parameter of a definition or a lemma, which has no `blank`
} Moment;

typedef struct NamedMoment {
  const char *name;
  Moment moment;
  const struct NamedMoment *next;
} NamedMoment;

typedef struct NamedValue {
  const char *name;
  Typed value;
  const struct NamedValue *next;
} NamedValue;

// Goals of which one set must hold, as for the measures that a loop might have.
typedef struct {
  const char *text;
  VEC(ProveGoal) goals;
} Alternative;
typedef VEC(Alternative) Alternatives;

// A function, predicate, type, lemma or axiom of the theory.
typedef struct {
  const AcslDefinition *source;
  Diagnostic error;         // why it cannot be used, if it has a message
  FoSymbol *symbol, *block; // a function that gives a pointer has both
  Typed result;             // for its type
  FoSort *sort;             // of a type
  int moments;              // how many labels a call passes on
  bool takes_contents, takes_extents;
  // A recursive definition may be contradictory. It becomes the symbol's only once one of these
  // measures is seen to fall.
  FoTerm *pending;
  Alternatives measures;
  FoTerm *formula; // of a lemma or axiom; or what a bare declaration implies
} LogicItem;

// The function behind each \sum or \product of items of that shape.
typedef struct {
  bool is_product;
  FoTerm *item;
  FoSymbol *symbol;
} Fold;

typedef struct {
  FoLogic *logic;
  Rejection *rejection;
  Integers *integers;
  CMemory *memory;
  VEC(LogicItem) items; // so far
  VEC(Fold) folds;
} CTheory;

// The variables that stand for the ranges within a set of locations.
typedef struct {
  FoTerms variables;
  FoTerm *condition;
} Ranges;

// What gives a term its meaning.
typedef struct {
  CTheory *theory;
  Moment here;
  const NamedMoment *labels;
  const NamedValue *names;   // `\result` among them
  FoTerm *argument_contents; // in a function's contract: where struct parameters are read
  Ranges *ranges;            // NULL where a set is not allowed
  Regions *valid;            // if not NULL, receives the regions that `\valid` is applied to
} Meaning;

// theory.c. Errors in declarations are kept with them.
CTheory *theory_new(FoLogic *logic, const Program *program);

// Whether the term, which may be NULL, has more nodes than that as a tree (term.c).
bool term_is_larger(const FoTerm *term, int size);

// term.c. All of the following reject what is ill-typed or not supported.

Typed term_translate(Meaning meaning, const Acsl *term);
FoTerm *term_formula(Meaning meaning, const Acsl *term);
FoTerm *term_integer(Meaning meaning, const Acsl *term);
// The object that an lvalue designates.
Typed term_object(Meaning meaning, const Acsl *term);
// Likewise, but no bit-field.
Typed term_place(Meaning meaning, const Acsl *term);
// Its value, if it is a scalar.
Typed term_load(Meaning meaning, Typed object, Position position);
// The C value of that type as a term. An aggregate is given by its address.
Typed term_of_value(CValue value, const Layout *layout, FoTerm *contents);
Moment term_moment(Meaning meaning, const char *label, Position position);
Meaning term_with_name(Meaning meaning, const char *name, Typed value);
Meaning term_with_label(Meaning meaning, const char *name, Moment moment);

// term_type.c

// A new value of that type. Adds its variables, and to `*fits` what its type says of them.
Typed typed_variable(const CTheory *theory, AcslBinder binder, Position position,
                     FoTerms *variables, FoTerm **fits);
Meaning term_bind(Meaning meaning, const Acsl *term, FoTerms *variables, FoTerm **fits);
FoTerm *typed_formula(Meaning meaning, Typed value, Position position);
FoTerm *typed_integer(Meaning meaning, Typed value, Position position);
Typed typed_cast(Meaning meaning, Typed value, AcslType type, Position position);
// How well a value suits a parameter: 0 if not at all.
int typed_fit(const CTheory *theory, Typed value, AcslType type);
// Adds the first-order arguments that pass the value as that type, which it suits.
void typed_pass(Meaning meaning, Typed value, AcslType type, Position position, FoTerms *arguments);
FoTerm *typed_equal(Meaning meaning, Typed a, Typed b, Position position);
Typed typed_choose(Meaning meaning, FoTerm *condition, Typed a, Typed b, Position position);

// term_call.c: names and calls, of the logic's own functions and of the user's.
Typed term_call(Meaning meaning, const Acsl *term);

// term_sum.c
Typed term_fold(Meaning meaning, const Acsl *term);

// term_region.c

// Adds what the lvalues designate, or what the pointers point to.
void term_add_locations(Meaning meaning, const Acsl *term, Regions *regions);
void term_add_targets(Meaning meaning, const Acsl *term, Regions *regions);
FoTerm *term_is_member(Meaning meaning, Typed value, const Acsl *set);
// A variable for any number of the range.
Typed term_range(Meaning meaning, const Acsl *range);

static inline Typed typed_decay(Typed value) {
  bool is_array = value.kind == TYPED_OBJECT && value.layout->kind == LAYOUT_ARRAY;
  return is_array ? (Typed){TYPED_POINTER, value.value, .layout = value.layout->target} : value;
}
static inline Typed typed_truth(FoTerm *formula) {
  return (Typed){TYPED_TRUTH, .value.number = formula};
}
static inline Typed typed_number(FoTerm *number) {
  return (Typed){TYPED_INTEGER, .value.number = number};
}
static inline bool acsl_is(const Acsl *term, AcslKind kind, const char *text) {
  return term->kind == kind && strcmp(term->text, text) == 0;
}
