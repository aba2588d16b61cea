// Polymorphic first-order logic with data types and maps. Formulas are terms of sort bool.
#pragma once

#include "base/source.h"

typedef struct FoSort FoSort;
typedef struct FoSymbol FoSymbol;
typedef struct FoTerm FoTerm;
typedef VEC(FoSort *) FoSorts;
typedef VEC(FoSymbol *) FoSymbols;
typedef VEC(FoTerm *) FoTerms;

typedef struct {
  const char *name;
  const char *builtin; // its name in SMT-LIB, if it has one
  int id;
  FoSorts parameters;
  FoSymbols constructors; // none if the type is abstract
  int bits;               // of a type of bit vectors
  FoSymbol *likeness;     // a predicate that may help to show two values equal; may be NULL
  void *origin;           // for the front end
  const char *path;       // by which drivers know it; may be NULL
} FoType;

// An applied type, a type variable (only `name`), or an unknown that unification may `link`.
struct FoSort {
  FoType *type;
  FoSorts arguments;
  const char *name;
  FoSort *link;
};

// Replaces each of `from` by the sort at the same index of `to`.
typedef struct {
  FoSorts from, to;
} FoInstance;

struct FoSymbol {
  const char *name;
  const char *builtin; // its name in SMT-LIB, if it has one
  int id;              // later symbols have larger ones
  FoSorts variables;   // the type variables in which it is generic
  FoType *data;        // set for the constructors and selectors of a data type
  FoSymbols selectors; // of a constructor
  FoSort *sort;        // of the result
  FoTerms parameters;  // of the definition
  FoTerm *definition;  // may be NULL
  bool is_recursive;   // or for another reason not to be expanded like a macro
  FoTerms rules;       // of an inductive or coinductive predicate
  bool is_least;       // it is the least predicate that is closed under its rules
  bool is_bitwise;     // `builtin` holds only for provers that are told of bit vectors
  bool is_trigger;     // an axiom is set off by its calls, so they must stay calls
  const char *path;    // by which drivers know it; may be NULL
  int source;          // the number of what shows its definition to be consistent, or 0
};

typedef enum {
  FO_VARIABLE, // an arbitrary constant where it is free
  FO_LITERAL,  // `text` in SMT-LIB
  FO_CALL,     // `symbol` at the sorts `instance`
  FO_IS,       // whether the constructor `symbol` built the argument
  FO_BUILTIN,  // the SMT-LIB function `text`
  FO_NOT,
  FO_AND,
  FO_OR,
  FO_IMPLIES,
  FO_EQUAL,
  FO_IF,
  FO_SELECT,
  FO_BY, // these two mean their first argument; the second is a step of its proof
  FO_SO,
  FO_LET, // binds its one variable to the second argument, in the first
  FO_FORALL,
  FO_EXISTS,
  FO_LAMBDA, // of one variable
  FO_TRIGGER // these follow the body among a quantifier's arguments
} FoKind;

struct FoTerm {
  FoKind kind;
  int id;       // of a variable
  bool is_join; // a disjunction of the paths that meet at a point of a program
  FoSort *sort;
  const char *text;
  FoSymbol *symbol;
  FoSorts instance;
  FoTerms arguments, bound;
};

// Owns terms and numbers their symbols.
typedef struct {
  Arena *arena;
  FoSort *boolean, *integer, *real;
  FoType *map;
  FoTerm *truth, *falsity;
  int last_id;
} FoLogic;

FoLogic *fo_logic_new(Arena *arena);
FoType *fo_type_new(FoLogic *logic, const char *name);
FoSymbol *fo_symbol_new(FoLogic *logic, const char *name, FoSorts variables, FoSort *sort);

FoSort *fo_sort(FoLogic *logic, FoType *type, FoSorts arguments);
FoSort *fo_sort_map(FoLogic *logic, FoSort *from, FoSort *to);
// A type variable, or with a NULL name an unknown.
FoSort *fo_sort_variable(FoLogic *logic, const char *name);
// Follows links.
FoSort *fo_sort_head(FoSort *sort);
FoSort *fo_sort_instantiate(FoLogic *logic, FoSort *sort, FoInstance instance);
bool fo_sort_equal(FoSort *a, FoSort *b);
bool fo_sort_contains(FoSort *sort, FoSort *variable);
// Links unknowns so that the sorts become equal. Some may be linked even if that fails.
bool fo_sort_unify(FoSort *a, FoSort *b);
// Adds the variables and unknowns of `sort` that `found` lacks.
void fo_sort_variables(FoLogic *logic, FoSort *sort, FoSorts *found);
// As WhyML writes it.
const char *fo_sort_text(FoLogic *logic, FoSort *sort);

// A list of the given terms.
#define fo_terms(logic, ...)                                                                       \
  fo_terms_copy(logic, (FoTerm *[]){__VA_ARGS__},                                                  \
                sizeof((FoTerm *[]){__VA_ARGS__}) / sizeof(FoTerm *))
FoTerms fo_terms_copy(FoLogic *logic, FoTerm *const *terms, int count);

FoTerm *fo_term(FoLogic *logic, FoKind kind, FoSort *sort, FoTerms arguments);
FoTerm *fo_variable(FoLogic *logic, const char *name, FoSort *sort);
FoTerm *fo_literal(FoLogic *logic, const char *text, FoSort *sort);
// From decimal digits, perhaps after a minus sign.
FoTerm *fo_integer(FoLogic *logic, const char *digits);
FoTerm *fo_call(FoLogic *logic, FoSymbol *symbol, FoSorts instance, FoTerms arguments);
FoTerm *fo_builtin(FoLogic *logic, const char *name, FoSort *sort, FoTerm *a, FoTerm *b);
// Whether the term is a call of a constructor.
bool fo_is_constructed(const FoTerm *term);
FoTerm *fo_is(FoLogic *logic, FoSymbol *constructor, FoTerm *term);
// Applies a symbol that is generic in the parameters of the term's type, as a selector is.
FoTerm *fo_project(FoLogic *logic, FoSymbol *symbol, FoTerm *term);
FoTerm *fo_select(FoLogic *logic, FoTerm *map, FoTerm *index);
FoTerm *fo_not(FoLogic *logic, FoTerm *term);
// For the kinds that make a formula of two terms.
FoTerm *fo_binary(FoLogic *logic, FoKind kind, FoTerm *a, FoTerm *b);
FoTerm *fo_if(FoLogic *logic, FoTerm *condition, FoTerm *a, FoTerm *b);
FoTerm *fo_let(FoLogic *logic, FoTerm *variable, FoTerm *value, FoTerm *body);
// A quantifier or lambda; the body itself if nothing is bound.
FoTerm *fo_bind(FoLogic *logic, FoKind kind, FoTerms variables, FoTerm *body);

// Replaces sorts, and the variables `from` by the terms `to`. Bound variables become new ones.
FoTerm *fo_substitute(FoLogic *logic, FoTerm *term, FoInstance sorts, FoTerms from, FoTerms to);
// The definition of the symbol that `call` applies, at its arguments.
FoTerm *fo_unfold(FoLogic *logic, const FoTerm *call);
bool fo_mentions(const FoTerm *term, const FoTerm *variable);
// As `fo_sort_variables`, for all the sorts in the term.
void fo_term_sort_variables(FoLogic *logic, const FoTerm *term, FoSorts *found);
bool fo_has_quantifier(const FoTerm *term);
// Of its shape and names, so that it is the same in each run.
uint64_t fo_hash(const FoTerm *term);
// What a case of an inductive predicate's definition says of `arguments`: that it derives them.
FoTerm *fo_rule_inverse(FoLogic *logic, FoTerm *rule, FoTerms arguments);
