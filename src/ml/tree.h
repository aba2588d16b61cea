// WhyML as a tree. The parser builds it, the type checker resolves it in place, and the analysis of
// regions adds what each expression aliases and writes. Terms and programs share their nodes.
#pragma once

#include "base/rejection.h"
#include "logic/first_order.h"

typedef struct MlNode MlNode;
typedef struct MlSymbol MlSymbol;
typedef struct MlModule MlModule;
typedef struct MlRegion MlRegion;
typedef struct MlEffect MlEffect;
typedef VEC(MlNode *) MlNodes;
typedef VEC(MlSymbol *) MlSymbols;

// The kinds marked * are gone after type checking.
typedef enum {
  ML_TYPE_NAME, // name, items
  ML_TYPE_VARIABLE,
  ML_TYPE_MAP, // a -> b
  ML_TUPLE,    // * items: a type, pattern or expression
  ML_CAST,     // * a : b
  ML_RECORD,   // * items: names, each with its value in a; or { a with items }
  ML_BINDER,   // a variable, nameless for _; a: its type; b: the pattern before `as`
  ML_EITHER,   // the pattern a | b
  ML_NAME,     // * name, applied to items
  ML_OPEN,     // * name.(a)
  ML_VARIABLE,
  ML_CALL,  // symbol at instance, with all its arguments in items. Also a pattern
  ML_APPLY, // the map a at b
  ML_INTEGER,
  ML_REAL, // name: a fraction, as "n/d"
  ML_STRING,
  ML_TRUE,
  ML_FALSE,
  ML_NOT,
  ML_AND,
  ML_OR,
  ML_IMPLIES,
  ML_EQUAL,
  ML_BY,
  ML_SO,
  ML_FORALL, // items: binders; clauses: triggers, each with items; a: the body
  ML_EXISTS,
  ML_AT,        // a at the label symbol, or without one `old a`
  ML_IF,        // a, b, c
  ML_MATCH,     // a; items: cases; clauses: handlers. `let` has one case and `try` none
  ML_CASE,      // a -> b; in a handler c names the exception
  ML_FUNCTION,  // items: binders; a: result type; clauses: contract; b: body, if any
  ML_BLOCK,     // the same with no binders, run on the spot. Without a body it is `any`
  ML_DEFINE,    // items: functions; a: their scope, if they are local
  ML_SEQUENCE,  // items
  ML_ASSIGN,    // items: fields; clauses: their new values
  ML_WHILE,     // a: condition; clauses; b: body
  ML_FOR,       // items: the index in code and in invariants; a to c; clauses; b: body
  ML_RAISE,     // symbol with a. Also `return`, `break` and `continue`
  ML_CATCH,     // a, or the value with which it jumps to symbol
  ML_EXCEPTION, // b: the type of its value; a: its scope, if it is local
  ML_LABEL,     // symbol in a
  ML_GHOST,
  ML_PURE, // the term a, in a program
  ML_ABSURD,
  ML_ASSERT,
  ML_ASSUME,
  ML_CHECK,
  ML_REQUIRES,
  ML_ENSURES, // a, of the result symbol
  ML_RAISES,  // a, of the value symbol of the exception that c names
  ML_READS,   // items
  ML_WRITES,  // items
  ML_ALIAS,   // a with b
  ML_DIVERGES,
  ML_INVARIANT,
  ML_VARIANT,      // a: one measure; b: its order, as a map of the new and old measures, if given
  ML_TYPES,        // items
  ML_TYPE,         // items: variables; a: definition; clauses: invariants; b: witness
  ML_CONSTRUCTORS, // items, each with its fields as items
  ML_RANGE,        // a to b
  ML_FLOAT,
  ML_LOGIC,     // items: functions
  ML_INDUCTIVE, // items: functions, with axioms as clauses
  ML_AXIOM,
  ML_LEMMA,
  ML_GOAL,
  ML_COERCION, // a
  ML_SCOPE,    // items. Also a module
  ML_IMPORT,
  ML_USE,  // a: the module; name: its scope, if any
  ML_CLONE // the same; items: what is replaced, each a by b
} MlKind;

enum {
  ML_IS_GHOST = 1 << 0,
  ML_IS_MUTABLE = 1 << 1,
  ML_IS_REFERENCE = 1 << 2, // a variable whose name stands for its contents; on a use, &name
  ML_IS_PRIVATE = 1 << 3,
  ML_IS_PARTIAL = 1 << 4,
  ML_IS_LOGICAL = 1 << 5, // a program function that the logic has too
  ML_IS_LEMMA = 1 << 6,
  ML_IS_RECURSIVE = 1 << 7,
  ML_IS_IMPORTED = 1 << 8,
  ML_IS_ENCLOSED = 1 << 9,  // written in parentheses
  ML_IS_ASSUMED = 1 << 10,  // declared by `val`
  ML_IS_DOWNWARD = 1 << 11, // a loop with `downto`, or a coinductive predicate
  ML_IS_GLOBAL = 1 << 12,
  ML_IS_OPAQUE = 1 << 13,     // a record that the logic cannot build
  ML_IS_DIVERGENT = 1 << 14,  // a function that may not end
  ML_IS_STRUCTURAL = 1 << 15, // a function whose recursion is on parts of its arguments
  ML_IS_JUMP = 1 << 16,       // the target of `return`, `break` or `continue`
  ML_IS_INHERITED = 1 << 17,  // a declaration that was verified in the module it is cloned from
  ML_IS_REFINEMENT = 1 << 18, // a `val` whose body calls its replacement; a field that replaces one
  ML_IS_USED = 1 << 19,
  ML_IS_SUFFIX = 1 << 20,    // a name after a dot
  ML_IS_SHORTHAND = 1 << 21, // a local function that stands for a call with some of its arguments
};

struct MlNode {
  MlKind kind;
  unsigned flags;
  Position position;
  const char *name; // interned, so compared by address
  Strings path;     // the scopes before the name
  MlNode *a, *b, *c;
  MlNodes items, clauses;
  FoSort *sort;
  MlSymbol *symbol;
  FoSorts instance;
  MlRegion *region;   // of its value; NULL if nothing in that can change
  MlEffect *effect;   // of a call, loop, block or function
  uint64_t mask;      // the ghost parts of its value: an MlMask
  bool is_ghost_code; // it runs only as a part of ghost code
};

typedef enum {
  ML_SYMBOL_VARIABLE,
  ML_SYMBOL_LOGIC,
  ML_SYMBOL_ROUTINE,
  ML_SYMBOL_CONSTRUCTOR,
  ML_SYMBOL_FIELD,
  ML_SYMBOL_TYPE,
  ML_SYMBOL_EXCEPTION,
  ML_SYMBOL_PROPOSITION,
  ML_SYMBOL_LABEL,
  ML_SYMBOL_SCOPE
} MlSymbolKind;

// A bit for each ghost component of a tuple, or all bits for a ghost value.
typedef uint64_t MlMask;
#define ML_ALL_GHOST UINT64_MAX

struct MlSymbol {
  MlSymbolKind kind;
  unsigned flags;
  const char *name;
  Position position;
  MlModule *module;
  int index;              // of a field in its constructor
  int ordinal;            // among the declarations of its module, from 1
  FoSort *sort;           // of a variable, a result or an exception's value; what a type stands for
  FoSorts variables;      // in which it is generic
  MlSymbols parameters;   // of a function; a constructor's fields; a field's record
  MlSymbols constructors; // of a type
  MlSymbol *owner;        // a field's constructor; a constructor's type
  MlNode *definition;     // of a function or type
  FoSymbol *logical;      // its meaning in the logic; for a range type, its value as an integer
  FoSymbol *literal;      // of a range type: the value with a given integer
  MlMask mask;
  MlRegion *region; // of a variable
  int unit;         // that verifies it, from 1; 0 for what is local or from a library
  int bound_at;     // of a variable: the clock of the analysis of regions
  void *members;    // of a scope, for the front end
};

typedef VEC(MlModule *) MlModules;

// The declarations are typed, with scopes flattened. An ML_USE has a module's scope as its symbol.
// So has an ML_CLONE, which stands before the declarations that it brings.
struct MlModule {
  const char *name;
  const char *library; // such as "int" for int.Int; NULL in the file being checked
  bool is_builtin;
  int index; // in the program
  MlNodes declarations;
};

typedef struct {
  FoLogic *logic;
  MlModules modules; // each after those that it uses
  FoSymbol *string;  // the string with a given length and map of bytes
} MlProgram;

MlNode *ml_node(Arena *arena, MlKind kind, Position position, MlNode *a, MlNode *b);
MlNode *ml_node_copy(Arena *arena, const MlNode *node);

// The children of a node are numbered from 0. Some may be NULL.
int ml_child_count(const MlNode *node);
MlNode *ml_child(const MlNode *node, int index);
int ml_node_size(const MlNode *node); // with all that is below it

// The first clause of that kind, or NULL.
MlNode *ml_clause(const MlNode *node, MlKind kind);
// Whether a `raises` clause names the exception.
bool ml_lists_exception(const MlNode *owner, const MlSymbol *exception);

// The name by which drivers know a declaration, such as "int.Abs.abs".
const char *ml_path(Arena *arena, const MlModule *module, const char *name);

// The declaration of the sort's type; NULL for variables and built-in types.
MlSymbol *ml_type_of(FoSort *sort);
// The fields of a type with one constructor, else none.
MlSymbols ml_fields_of(FoSort *sort);
FoSort *ml_field_sort(FoLogic *logic, const MlSymbol *field, FoSort *record);
bool ml_symbols_have(const MlSymbols *symbols, const MlSymbol *symbol);

// Whether every endless chain of calls among the functions would take a value apart for ever.
bool ml_recursion_is_structural(Arena *arena, MlNodes functions);
// Whether one of the cases matches each value.
bool ml_cases_are_exhaustive(Arena *arena, MlNodes cases);
