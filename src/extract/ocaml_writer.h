// The state of the OCaml writer. A declaration is written once something names it.
#pragma once

#include "extract/erase.h"

// Types, constructors, fields and values are named apart.
typedef struct {
  const char *name;
  GHashTable *taken[ML_SYMBOL_SCOPE];
  MlSymbols types, exceptions; // that were named
} OcamlModule;

typedef struct {
  Extraction *extraction;
  GHashTable *names;                         // of symbols
  GHashTable *modules;                       // from an MlModule to its OcamlModule
  GHashTable *module_names, *given_names[2]; // of values, and of types
  MlSymbols pending;                         // named, and perhaps not yet written
  MlSymbols given_types,
      given_values; // that have no definition, and so are the functors' parameters

  // Of the current declaration.
  const MlModule *module; // NULL outside any
  GHashTable *locals;     // the names in use
  FoSorts variables;      // the type variables in scope
  bool quotes_variables;  // as 'a1; otherwise they are locally abstract types
  GString *text;
  int depth;
} OcamlWriter;

// Names and types (ocaml_name.c).
OcamlModule *ocaml_module(OcamlWriter *writer, const MlModule *module);
// The name in its own module. The first call adds a global symbol to `pending`.
const char *ocaml_name(OcamlWriter *writer, const MlSymbol *symbol);
// The name as the current module must write it.
const char *ocaml_path(OcamlWriter *writer, const MlSymbol *symbol);
const char *ocaml_fresh(OcamlWriter *writer, const char *stem);
// Whether the client must supply the type or value.
bool ocaml_is_given(const OcamlWriter *writer, const MlSymbol *symbol);
// Whether integers of the sort are OCaml's own, and not Zarith's.
bool ocaml_is_native(FoSort *sort);
// Whether the type is written as a record, and not with constructors.
bool ocaml_is_record(const MlSymbol *type);
// Whether the function or field is called with () for want of other arguments.
bool ocaml_takes_unit(const MlSymbol *function);
const char *ocaml_type(OcamlWriter *writer, FoSort *sort, MlMask mask);
const char *ocaml_function_type(OcamlWriter *writer, const MlSymbol *function);
// What follows a constructor's or exception's name in its declaration.
const char *ocaml_payload(OcamlWriter *writer, const MlSymbol *symbol);

// Expressions (ocaml_expression.c), which are added to `text`.
void ocaml_put(OcamlWriter *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ocaml_break(OcamlWriter *writer);
// On new lines, further in.
void ocaml_indented(OcamlWriter *writer, const MlNode *node);
// `functions` are erased, and come with their `let`.
void ocaml_functions(OcamlWriter *writer, MlNodes functions, bool is_recursive);
