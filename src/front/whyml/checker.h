// Resolves names and infers types, rewriting the parser's tree in place.
#pragma once

#include "front/whyml/parser.h"
#include "ml/region.h"

#include <glib.h>

// A name may mean one thing in each of these.
enum {
  WHY_TYPES = 1,
  WHY_LOGIC = 2,
  WHY_PROGRAM = 4,
  WHY_VALUES = WHY_LOGIC | WHY_PROGRAM,
  WHY_EXCEPTIONS = 8,
  WHY_PROPOSITIONS = 16,
  WHY_SCOPES = 32,
  WHY_LABELS = 64
};

typedef struct WhyClone WhyClone;

typedef struct WhyBinding {
  const char *name; // NULL for a scope that is opened locally
  unsigned classes;
  MlSymbol *symbol;
  const WhyClone *clone; // if set, the name is replaced in that clone and not seen outside it
  const struct WhyBinding *next;
  int height; // its place in the log
} WhyBinding;
typedef VEC(WhyBinding) WhyBindings;

typedef struct WhyFile WhyFile;

// The `members` of a scope. All but the first are for modules.
typedef struct {
  WhyBindings exports;
  MlSymbols coercions;
  bool has_ranges, is_checked;
  WhyFile *file;
  const MlNode *syntax;
} WhyMembers;

struct WhyFile {
  const char *library; // NULL for the file being checked
  bool is_builtin;
  MlSymbols modules;
};

typedef struct {
  MlKind kind;
  int ordinal;      // of what is replaced or kept; 0 for all propositions
  MlSymbol *symbol; // what replaces it
  Position position;
  const WhyClone *clone;
} WhyReplacement;

// A clone checks the module's text again. Its declarations come in the same order, so their
// ordinals say which to replace.
struct WhyClone {
  WhyClone *outer;
  VEC(WhyReplacement) replacements;
  int count;
  bool is_open;
  bool adds_state; // a mutable type replaces one that is not
  Position position;
};

// The module whose text is being checked.
typedef struct {
  MlSymbol *source;
  MlModule *module; // that receives the declarations
  WhyClone *clone;
  int *count; // of the declarations of `module`
  int floor;  // bindings below this height belong to other modules
  WhyBindings *exports;
  MlSymbols coercions;
  bool has_ranges;
} WhyContext;

// A formula or variant in a program is typed when the program's types are known.
typedef struct {
  MlNode *clause;
  const WhyBinding *locals;
} WhyDeferred;

typedef struct {
  MlNode *call;
  MlSymbols candidates;
} WhyOverload;

typedef struct {
  Arena *arena;
  Rejection *failure;
  FoLogic *logic;
  MlProgram *program;
  MlAnalysis *analysis;
  Strings folders;
  VEC(WhyFile *) files;
  GHashTable *names; // to the newest WhyBinding of each
  VEC(const WhyBinding *) log;
  int builtin_count, module_depth, cloned_nodes, binding_count;
  WhyContext context;
  MlSymbols tuples;
  MlSymbol *prelude, *equality;
  FoSort *string;

  // Of the current declaration.
  const WhyBinding *locals;
  bool in_logic, in_program;
  const MlSymbol *constrained; // the record whose invariant this is; its selectors are out of sight
  FoSorts type_variables;
  VEC(WhyDeferred) deferred;
  VEC(WhyOverload) overloads;
  MlNodes literals;
} WhyChecker;

#define why_fail(checker, node, ...) reject((checker)->failure, (node)->position, __VA_ARGS__)

// Names (scope.c).
MlSymbol *why_symbol(WhyChecker *checker, MlSymbolKind kind, const char *name, Position position);
// Binds a name until `why_unbind` goes below it, without exporting it.
void why_bind(WhyChecker *checker, WhyBinding binding);
void why_unbind(WhyChecker *checker, int height);
// Binds and exports. It is an error if the scope already declares the name.
void why_export(WhyChecker *checker, const MlNode *at, unsigned classes, MlSymbol *symbol,
                const WhyReplacement *replacement);
// Makes the scope's members visible as `use` and `scope` do: under its name, or without one
// exported.
void why_add_scope(WhyChecker *checker, const char *name, MlSymbol *scope, bool is_imported);
void why_import(WhyChecker *checker, const MlNode *name);
void why_bind_local(WhyChecker *checker, const char *name, unsigned classes, MlSymbol *symbol);
// Opens a scope until `locals` is restored.
void why_open(WhyChecker *checker, const MlNode *name);
// All meanings of a name, newest first: in `scope`, or if that is NULL at the current place.
MlSymbols why_find_all(WhyChecker *checker, const MlSymbol *scope, const MlNode *name,
                       unsigned classes);
// The newest, or an error that calls it a `what`.
MlSymbol *why_find(WhyChecker *checker, const MlSymbol *scope, const MlNode *name, unsigned classes,
                   const char *what);

// Types and patterns (type_pattern.c).
// These refuse what is too large.
FoSort *why_limit_sort(WhyChecker *checker, Position position, FoSort *sort);
void why_limit_variables(WhyChecker *checker, Position position, int count);
FoSort *why_unknown(WhyChecker *checker);
MlSymbol *why_tuple(WhyChecker *checker, int size); // its constructor
FoSort *why_unit(WhyChecker *checker);
FoSort *why_sort(WhyChecker *checker, const MlNode *type);
void why_unify(WhyChecker *checker, const MlNode *at, FoSort *found, FoSort *wanted);
// Makes the node a call of `symbol` at new unknowns, and sets its sort.
FoInstance why_instantiate(WhyChecker *checker, MlNode *node, MlSymbol *symbol);
// Turns a record's fields into the items of its constructor, with NULL for those left out.
MlSymbol *why_order_fields(WhyChecker *checker, MlNode *record);
// Gives a binder its variable, without binding the name.
MlSymbol *why_variable(WhyChecker *checker, MlNode *binder);
void why_bind_variables(WhyChecker *checker, MlNodes binders);
void why_type_pattern(WhyChecker *checker, MlNode *pattern, FoSort *sort);

// Terms and expressions (type_expression.c, type_call.c).
FoSort *why_type(WhyChecker *checker, MlNode *node);
void why_type_as(WhyChecker *checker, MlNode *node, FoSort *sort);
void why_type_name(WhyChecker *checker, MlNode *node);
void why_type_apply(WhyChecker *checker, MlNode *node, MlNode *argument);
// Requires a typed node to have the sort, in the logic perhaps by coercions.
void why_coerce(WhyChecker *checker, MlNode *node, FoSort *sort);
// The one of two sorts to which the other can be coerced; else the first.
FoSort *why_wider(WhyChecker *checker, FoSort *a, FoSort *b);
void why_add_coercion(WhyChecker *checker, const MlNode *at, MlSymbol *function);
// The program function that an untyped call gives too few arguments, or NULL.
MlSymbol *why_short_call(WhyChecker *checker, const MlNode *node);
// Makes such a call, `f a`, into `fun x y -> f a x y`.
void why_expand(WhyChecker *checker, MlNode *node, const MlSymbol *function);
void why_resolve_overloads(WhyChecker *checker);

// Functions (type_function.c).
MlMask why_mask(const MlNode *type);
void why_defer(WhyChecker *checker, MlNode *clause);
// Types `*body`, in which `keyword` jumps to its end with a value of that sort. So it does with
// `label`, unless that is NULL.
void why_type_jump_target(WhyChecker *checker, MlNode **body, const char *keyword,
                          const char *label, FoSort *sort);
void why_type_signature(WhyChecker *checker, MlNode *function, MlSymbolKind kind);
// The contract and body of a function or block that has its signature.
void why_type_function(WhyChecker *checker, MlNode *function);
// Leaves the functions bound as locals.
void why_type_definitions(WhyChecker *checker, MlNode *group);
// Makes a function generic in all the variables and unknowns of its signature.
void why_generalise(WhyChecker *checker, MlSymbol *function);
// Compares two decimal numbers.
bool why_is_at_most(const char *low, const char *high);
// Ends the inference of a declaration.
void why_finish(WhyChecker *checker, MlNode *declaration);

// Meanings in the logic (meaning.c).
void why_give_meaning(WhyChecker *checker, MlSymbol *symbol);
// Makes a range type of the library's `bv` one of bit vectors.
void why_give_bits(WhyChecker *checker, const MlSymbol *range);

// Declarations (declare_type.c, declare.c, module.c).
void why_declare_types(WhyChecker *checker, MlNode *group);
void why_declare(WhyChecker *checker, MlNode *node);
// Numbers a declared symbol, unless a clone replaces it.
const WhyReplacement *why_number(WhyChecker *checker, MlSymbol *symbol);
// Numbers a proposition, and makes an axiom a lemma if a clone does not keep it.
void why_number_proposition(WhyChecker *checker, MlNode *node);
// Adds a finished declaration to the module.
void why_emit(WhyChecker *checker, MlNode *declaration, const WhyReplacement *replacement);
void why_check_module(WhyChecker *checker, MlSymbol *module, Position use);
// The file of a library such as "mach.int", which is read when first needed (front.c).
WhyFile *why_library(WhyChecker *checker, const char *library, Position use);
