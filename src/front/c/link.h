// The linker: which definition each name stands for. A function or global joins the program when
// it is first used, and then waits in `pending` to be lowered.
#pragma once

#include "front/c/separate.h"
#include "front/c/type.h"

typedef struct Symbol Symbol;
typedef struct Summary Summary;

struct Symbol {
  const char *name;
  const Unit *unit;
  Declaration declaration; // the strongest; NULL for a compound literal
  Strength strength;
  bool is_weak, is_external;
  Symbol *alias;
  Statement initializer;
  Operand address;    // OPERAND_NONE until it is used
  Type *type;         // once it is used
  Function *function; // likewise
  Symbol *called;     // see `link_callee`
  Symbol *variadic;   // the symbol whose `called` this is
  Summary *summary;   // see effects.c
  bool takes_pack;    // of variable arguments, as a last parameter
};

typedef struct {
  const FrontOptions *options;
  Arena *arena;   // the program's
  Arena *scratch; // for one function or global
  Arena *callees; // for the trees of effects.c
  int effect_passes;
  Program *program;
  Separate *separate; // NULL if the files are the whole program
  Clang clang;
  Types types;
  VEC(Unit *) units;
  GHashTable *models;     // the group of each name that the library defines, once that is asked
  unsigned loaded_groups; // a bit for each
  GHashTable *symbols;    // by name, which for a static one starts with its unit
  GHashTable *resolved;   // symbols by declaration
  GHashTable *strings;    // the globals of string literals, by type and text
  GHashTable *touched;    // see unchanged.c
  VEC(Symbol *) listed;   // the functions defined in the named files, and `main`
  VEC(Symbol *) exported; // of a separate unit: what other units may need
  VEC(Symbol *) pending;  // used, in order
  Position unasked_call;  // of a constructor or destructor, if there is one
  bool wraps;
} Linker;

// The options, the arena, the program and libclang must be set.
void link_init(Linker *linker);
void link_dispose(Linker *linker);

void link_error(Linker *linker, Position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Enters the unit's definitions. The linker then owns the unit.
void link_add_unit(Linker *linker, Unit *unit);

// The symbol that a function, or a variable with static storage, stands for.
Symbol *link_resolve(Linker *linker, const Unit *unit, Declaration declaration);

// The external symbol of that name, which gets the declaration if it has none.
Symbol *link_declare(Linker *linker, const Unit *unit, const char *name, Declaration declaration);

// The symbol with external linkage of that name; NULL if nothing has defined or used it.
Symbol *link_find(const Linker *linker, const char *name);

// Whether the user's files define the symbol.
static inline bool link_is_defined(const Symbol *symbol) {
  return symbol && symbol->strength > STRENGTH_MODEL;
}

// Whether `declaration` is a definition: the user's, a model or a system header's.
static inline bool link_has_definition(const Symbol *symbol) {
  return symbol->strength != STRENGTH_DECLARED && symbol->strength != STRENGTH_ELSEWHERE;
}

// Makes the symbol part of the program, with its model if it needs one, and returns its address.
Operand link_use(Linker *linker, Symbol *symbol);

// What a direct call of the symbol runs. That of a function which uses `va_start` is a copy that
// takes a pack, so a call through a pointer cannot pass anything else for one.
Symbol *link_callee(Linker *linker, Symbol *symbol);

// A new global with no initializers yet.
Operand link_add_global(Linker *linker, const char *name, Position position, const Type *type);

// Fills in `separate`, once all is lowered.
void link_export(Linker *linker);

// The declaration of a function's parameter; NULL past the last.
Declaration link_parameter(const Symbol *function, int index);
