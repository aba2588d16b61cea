// What symbols and types are called in OCaml.
#include "extract/ocaml_writer.h"
#include "extract/primitives.h"

static const char reserved_words[] =
    "and as assert asr begin class constraint do done downto effect else end exception external "
    "false for fun function functor if in include inherit initializer land lazy let lor lsl lsr "
    "lxor match method mod module mutable new nonrec object of open or private rec sig struct then "
    "to true try type val virtual when while with not raise raise_notrace _ None Some";

static GHashTable *new_names(OcamlWriter *writer, const char *reserved) {
  GHashTable *taken = extraction_table(writer->extraction, true);
  extraction_reserve(writer->extraction, taken, reserved);
  return taken;
}

// As OCaml wants it for a value, or for a constructor or module.
static const char *cased(OcamlWriter *writer, const char *name, bool is_upper) {
  char *copy =
      arena_string(writer->extraction->arena, extraction_identifier(writer->extraction, name));
  *copy = is_upper ? g_ascii_toupper(*copy) : g_ascii_tolower(*copy);
  return is_upper && *copy == '_' ? arena_format(writer->extraction->arena, "U%s", copy) : copy;
}

OcamlModule *ocaml_module(OcamlWriter *writer, const MlModule *module) {
  OcamlModule *own = g_hash_table_lookup(writer->modules, module);
  if (own) return own;
  Arena *arena = writer->extraction->arena;
  own = arena_one(arena, OcamlModule);
  const char *name = module->name ? module->name : "Top";
  if (module->library)
    name = g_strdelimit(arena_format(arena, "%s_%s", module->library, name), ".", '_');
  own->name =
      extraction_claim(writer->extraction, writer->module_names, NULL, cased(writer, name, true));
  for (int kind = 0; kind < ML_SYMBOL_SCOPE; kind++)
    own->taken[kind] = kind == ML_SYMBOL_ROUTINE     ? own->taken[ML_SYMBOL_VARIABLE]
                       : kind == ML_SYMBOL_EXCEPTION ? own->taken[ML_SYMBOL_CONSTRUCTOR]
                                                     : new_names(writer, reserved_words);
  extraction_reserve(writer->extraction, own->taken[ML_SYMBOL_TYPE], "int bool unit string");
  g_hash_table_insert(writer->modules, (void *)module, own);
  return own;
}

static const MlSymbol *type_of_member(const MlSymbol *member) {
  return ml_type_of(member->kind == ML_SYMBOL_FIELD ? member->parameters.items[0]->sort
                                                    : member->sort);
}

bool ocaml_is_given(const OcamlWriter *writer, const MlSymbol *symbol) {
  if (symbol->kind == ML_SYMBOL_TYPE)
    return symbol->flags & ML_IS_PRIVATE || !symbol->constructors.count;
  if (symbol->kind == ML_SYMBOL_FIELD) return type_of_member(symbol)->flags & ML_IS_PRIVATE;
  if (symbol->kind == ML_SYMBOL_ROUTINE) return !symbol->definition->b;
  const MlNode *declaration = g_hash_table_lookup(writer->extraction->declarations, symbol);
  return declaration && extraction_is_undefined(declaration);
}

static bool is_local(const MlSymbol *symbol) {
  return !(symbol->flags & ML_IS_GLOBAL) && symbol->kind != ML_SYMBOL_TYPE &&
         symbol->kind != ML_SYMBOL_FIELD && symbol->kind != ML_SYMBOL_CONSTRUCTOR;
}

static const char *fresh(OcamlWriter *writer, MlSymbolKind kind, const char *stem) {
  return extraction_claim(writer->extraction, writer->locals,
                          ocaml_module(writer, writer->module)->taken[kind], stem);
}

const char *ocaml_fresh(OcamlWriter *writer, const char *stem) {
  return fresh(writer, ML_SYMBOL_VARIABLE, stem);
}

static const char *new_name(OcamlWriter *writer, const MlSymbol *symbol) {
  Extraction *extraction = writer->extraction;
  bool is_upper = symbol->kind == ML_SYMBOL_CONSTRUCTOR || symbol->kind == ML_SYMBOL_EXCEPTION;
  const char *stem =
      cased(writer, symbol->name || !is_upper ? symbol->name : symbol->owner->name, is_upper);
  if (is_local(symbol)) return fresh(writer, symbol->kind, stem);
  OcamlModule *module = ocaml_module(writer, symbol->module);
  MlSymbol *own = (MlSymbol *)symbol;
  if (ocaml_is_given(writer, symbol)) {
    bool is_type = symbol->kind == ML_SYMBOL_TYPE;
    vec_push(extraction->arena, is_type ? &writer->given_types : &writer->given_values, own);
    vec_push(extraction->arena, &writer->pending, own);
    if (!writer->given_names[is_type])
      writer->given_names[is_type] = new_names(writer, reserved_words);
    if (is_type) extraction_reserve(extraction, writer->given_names[true], "int bool unit string");
    return extraction_claim(extraction, writer->given_names[is_type], NULL, stem);
  }
  if (symbol->kind == ML_SYMBOL_FIELD || symbol->kind == ML_SYMBOL_CONSTRUCTOR)
    ocaml_name(writer, type_of_member(symbol));
  else vec_push(extraction->arena, &writer->pending, own);
  if (symbol->kind == ML_SYMBOL_TYPE) vec_push(extraction->arena, &module->types, own);
  if (symbol->kind == ML_SYMBOL_EXCEPTION) vec_push(extraction->arena, &module->exceptions, own);
  // A local of this module's current declaration would hide a value or exception of that name.
  bool can_be_hidden = symbol->module == writer->module && symbol->kind != ML_SYMBOL_TYPE &&
                       symbol->kind != ML_SYMBOL_FIELD;
  return extraction_claim(extraction, module->taken[symbol->kind],
                          can_be_hidden ? writer->locals : NULL, stem);
}

const char *ocaml_name(OcamlWriter *writer, const MlSymbol *symbol) {
  const char *name = g_hash_table_lookup(writer->names, symbol);
  if (name) return name;
  name = new_name(writer, symbol);
  g_hash_table_insert(writer->names, (void *)symbol, (char *)name);
  return name;
}

const char *ocaml_path(OcamlWriter *writer, const MlSymbol *symbol) {
  const Primitive *primitive = symbol->kind == ML_SYMBOL_EXCEPTION ? primitive_of(symbol) : NULL;
  if (primitive) return primitive->ocaml;
  const char *name = ocaml_name(writer, symbol);
  if (is_local(symbol)) return name;
  const char *scope =
      ocaml_is_given(writer, symbol)     ? (symbol->kind == ML_SYMBOL_TYPE ? "Types" : "Values")
      : symbol->module != writer->module ? ocaml_module(writer, symbol->module)->name
                                         : NULL;
  return scope ? arena_format(writer->extraction->arena, "%s.%s", scope, name) : name;
}

bool ocaml_is_native(FoSort *sort) {
  enum { NATIVE_BITS = 63 };
  const MlNode *range = extraction_range(sort);
  return range && extraction_range_fits(range, NATIVE_BITS, true);
}

static int count_real(MlSymbols symbols) {
  int count = 0;
  vec_each (symbol, &symbols) count += !symbol_is_ghost(*symbol);
  return count;
}

bool ocaml_is_record(const MlSymbol *type) {
  const MlSymbol *first = type->constructors.items[0];
  return !first->name && count_real(first->parameters);
}

// A generic constant is a function, as OCaml generalises only syntactic values.
bool ocaml_takes_unit(const MlSymbol *function) {
  return !count_real(function->parameters) &&
         (function->parameters.count || function->variables.count);
}

static const char *join(OcamlWriter *writer, Strings parts, const char *separator) {
  vec_push(writer->extraction->arena, &parts, NULL);
  g_autofree char *text = g_strjoinv(separator, (char **)parts.items);
  return arena_string(writer->extraction->arena, text);
}

// One that nothing in scope constrains can be any type.
static const char *variable_text(OcamlWriter *writer, const FoSort *variable) {
  for (int i = writer->variables.count - 1; i >= 0; i--)
    if (fo_sort_head(writer->variables.items[i]) == variable)
      return arena_format(writer->extraction->arena, writer->quotes_variables ? "'a%d" : "a%d'",
                          i + 1);
  return "unit";
}

const char *ocaml_type(OcamlWriter *writer, FoSort *sort, MlMask mask) {
  Arena *arena = writer->extraction->arena;
  const FoLogic *logic = writer->extraction->program->logic;
  sort = fo_sort_head(sort);
  if (extraction_is_void(sort, mask)) return "unit";
  if (!sort->type) return variable_text(writer, sort);
  if (sort->type == logic->boolean->type) return "bool";
  if (sort->type == logic->real->type) return "Q.t";
  if (sort->type == logic->integer->type || extraction_range(sort))
    return ocaml_is_native(sort) ? "int" : "Z.t";
  Strings parts = {0};
  for (int i = 0; i < sort->arguments.count; i++)
    if (!mask_hides(mask, i % 64))
      vec_push(arena, &parts, ocaml_type(writer, sort->arguments.items[i], 0));
  if (sort->type == logic->map) return arena_format(arena, "(%s)", join(writer, parts, " -> "));
  const MlSymbol *type = ml_type_of(sort);
  if (!type) return "string";
  if (extraction_is_tuple(sort))
    return parts.count == 1 ? parts.items[0]
                            : arena_format(arena, "(%s)", join(writer, parts, " * "));
  const Primitive *primitive = primitive_of(type);
  if (primitive) {
    g_autoptr(GString) text = g_string_new(primitive->ocaml);
    if (parts.count) g_string_replace(text, "$1", parts.items[0], 1);
    return arena_string(arena, text->str);
  }
  const char *name = ocaml_path(writer, type);
  if (!parts.count) return name;
  return arena_format(arena, parts.count > 1 ? "(%s) %s" : "%s %s", join(writer, parts, ", "),
                      name);
}

static Strings parameter_types(OcamlWriter *writer, const MlSymbol *symbol) {
  Strings types = {0};
  vec_each (parameter, &symbol->parameters)
    if (!symbol_is_ghost(*parameter))
      vec_push(writer->extraction->arena, &types, ocaml_type(writer, (*parameter)->sort, 0));
  return types;
}

const char *ocaml_function_type(OcamlWriter *writer, const MlSymbol *function) {
  Strings types = parameter_types(writer, function);
  if (ocaml_takes_unit(function)) vec_push(writer->extraction->arena, &types, "unit");
  vec_push(writer->extraction->arena, &types, ocaml_type(writer, function->sort, function->mask));
  return join(writer, types, " -> ");
}

const char *ocaml_payload(OcamlWriter *writer, const MlSymbol *symbol) {
  Strings types = parameter_types(writer, symbol);
  if (symbol->kind == ML_SYMBOL_EXCEPTION && !extraction_is_void(symbol->sort, symbol->mask))
    vec_push(writer->extraction->arena, &types, ocaml_type(writer, symbol->sort, symbol->mask));
  return types.count ? arena_format(writer->extraction->arena, " of %s", join(writer, types, " * "))
                     : "";
}
