// From ACSL's syntax to terms and formulas: what the parts of the translation share.
#pragma once

#include "vc/separation/contract.h"

typedef struct {
  FoTerm *term;
  AcslType type;
} Typed;

typedef struct {
  const char *name;
  Typed value;
} Named;
typedef VEC(Named) Scope;

typedef struct {
  SepTheory *theory;
  FoLogic *logic;
  const Function *function; // NULL in a definition
  const SepContract *contract;
  bool is_at_point; // variables have their current values, not those on entry
  bool has_result;
  bool is_old;
  bool is_pure_definition;
  bool uses_addresses; // it has a term whose meaning depends on how pointers are modelled
  Scope bound;
  Scope names;      // the logical variables that heap formulas have introduced
  const char *text; // of the clause
} Translator;

struct SepDefinition {
  enum { DEFINITION_UNTOUCHED, DEFINITION_OPEN, DEFINITION_DONE } state;
  FoSymbol *symbol;        // of a pure one
  bool uses_addresses;     // likewise
  SepPredicate *predicate; // of one about the heap
};

extern const AcslType integer_type, boolean_type;

#define translate_reject(translator, term, ...)                                                    \
  reject((translator)->theory->rejection, (term)->position, __VA_ARGS__)

static inline Acsl *part_of(const Acsl *term, int index) { return term->parts.items[index]; }
static inline bool is_written(const Acsl *term, AcslKind kind, const char *text) {
  return term->kind == kind && strcmp(term->text, text) == 0;
}
static inline bool type_is(AcslType type, const char *name) {
  return !type.layout && type.name && strcmp(type.name, name) == 0;
}
static inline bool type_is_pointer(AcslType type) {
  return type.layout && type.layout->kind == LAYOUT_SCALAR &&
         type.layout->scalar.kind == SCALAR_POINTER;
}

// Counts each part of the term as a step, and rejects when there are too many. Names and
// definitions can make a short text stand for a huge term.
void translate_spend(const Translator *translator, const Acsl *where, const FoTerm *term);

FoSort *translate_sort(const Translator *translator, AcslType type, Position position);
const Named *translate_find(const Translator *translator, const char *name);
// Adds a new variable to the bound ones.
FoTerm *translate_bind(Translator *translator, AcslBinder binder, Position position);
// Binds those of the quantifier, and sets `in_range` to what their types say of them.
FoTerms translate_binders(Translator *translator, const Acsl *quantifier, FoTerm **in_range);

// `expected`, which may be NULL, only gives a type to terms such as `\Nil`.
Typed translate_term(Translator *translator, const Acsl *term, const AcslType *expected);
FoTerm *translate_as(Translator *translator, const Acsl *term, AcslType type);
// Likewise, but an integer that may not fit the type wraps, as in a cast.
FoTerm *translate_wrapped(Translator *translator, const Acsl *term, AcslType type);
// Both at one type, which is returned.
AcslType translate_pair(Translator *translator, const Acsl *a, const Acsl *b,
                        const AcslType *expected, FoTerm *terms[2]);
// Whether only its context can tell the type of the term.
bool translate_needs_type(const Acsl *term);

// C's variables and memory. False if the term is none of those.
bool translate_c(Translator *translator, const Acsl *term, Typed *result);
// A pointer whose target has a size.
Typed translate_pointer(Translator *translator, const Acsl *term);
// An object, or elements as in `a[0 .. n - 1]`.
SepRange translate_location(Translator *translator, const Acsl *term);
const Field *translate_field(Translator *translator, const Acsl *member, const Layout *record,
                             int64_t *offset);
Scalar translate_scalar(Translator *translator, const Acsl *term, const Layout *layout);

// Lists, sets and maps. False if the term makes or uses none.
bool translate_collection(Translator *translator, const Acsl *term, const AcslType *expected,
                          Typed *result);

// The definition that a call or a name refers to, or NULL.
const AcslDefinition *translate_lookup(const Translator *translator, const Acsl *use);
Typed translate_application(Translator *translator, const Acsl *use,
                            const AcslDefinition *definition);
const SepPredicate *translate_predicate(Translator *translator, const Acsl *use);

const SepOrigin *translate_origin(const Translator *translator, const Acsl *term);
// Adds to the translator's names those that the formula introduces.
void translate_declare(Translator *translator, const Acsl *formula);
SepFormula translate_formula(Translator *translator, const Acsl *formula);
SepFormula translate_pure(Translator *translator, const Acsl *where, FoTerm *claim);
// `condition ? then : otherwise`, where `otherwise` is NULL for `emp`.
SepFormula translate_cases(Translator *translator, const Acsl *where, FoTerm *condition,
                           const Acsl *then, const Acsl *otherwise);
// `a * b`, within the limit on cases.
SepFormula translate_star(Translator *translator, const Acsl *where, SepFormula a, SepFormula b);

// Calls back for each scalar that a points-to formula gives a value, which is NULL for `_`.
typedef void (*MemberVisitor)(void *context, int64_t offset, const Layout *layout,
                              const Acsl *value);
void translate_members(Translator *translator, const Acsl *points_to, MemberVisitor visit,
                       void *context);
// The shape with all the scalars of the type.
const SepShape *translate_element(Translator *translator, const Acsl *where, const Layout *layout);
SepCase translate_points_to(Translator *translator, const Acsl *points_to);
// `string(s)` or `heap_string(s)`.
SepCase translate_string(Translator *translator, const Acsl *use);
SepCase translate_family(Translator *translator, const Acsl *quantifier);

// The clause, which holds only if what its behavior assumes does.
SepFormula translate_in_behavior(Translator *translator, AcslClauses clauses,
                                 const AcslClause *clause);
// Whether the two lie in behaviors that are said to be disjoint.
bool translate_are_exclusive(AcslClauses clauses, const AcslClause *a, const AcslClause *b);
// What `complete` and `disjoint` say of the state on entry.
SepFormula translate_coverage(Translator *translator, AcslClauses clauses);
