// Declarations as OCaml: one module for each of WhyML's, inside functors if something is undefined.
#include "extract/ocaml_writer.h"

typedef struct {
  OcamlWriter writer;
  GHashTable *texts; // of each symbol that was written
} Document;

static void write_type(OcamlWriter *writer, const MlSymbol *type) {
  for (int i = 0; i < type->variables.count; i++)
    ocaml_put(writer, "%s'a%d", i ? ", " : type->variables.count > 1 ? "(" : "", i + 1);
  ocaml_put(writer, "%s%s",
            type->variables.count > 1 ? ") "
            : type->variables.count   ? " "
                                      : "",
            ocaml_name(writer, type));
  if (ocaml_is_given(writer, type)) return;
  if (!ocaml_is_record(type)) {
    vec_each (constructor, &type->constructors)
      ocaml_put(writer, " %c %s%s", constructor == type->constructors.items ? '=' : '|',
                ocaml_name(writer, *constructor), ocaml_payload(writer, *constructor));
    return;
  }
  const char *separator = " = { ";
  vec_each (field, &type->constructors.items[0]->parameters) {
    if (symbol_is_ghost(*field)) continue;
    ocaml_put(writer, "%s%s%s : %s", separator, (*field)->flags & ML_IS_MUTABLE ? "mutable " : "",
              ocaml_name(writer, *field), ocaml_type(writer, (*field)->sort, 0));
    separator = "; ";
  }
  ocaml_put(writer, " }");
}

// Its client must be able to raise what its contract lists.
static void write_signature(OcamlWriter *writer, const MlSymbol *symbol) {
  ocaml_put(writer, "val %s : %s", ocaml_name(writer, symbol), ocaml_function_type(writer, symbol));
  if (symbol->kind != ML_SYMBOL_ROUTINE) return;
  vec_each (exception, &symbol->definition->effect->raises) ocaml_path(writer, *exception);
}

static void write_value(OcamlWriter *writer, const MlSymbol *symbol) {
  Extraction *extraction = writer->extraction;
  const MlNode *declaration = g_hash_table_lookup(extraction->declarations, symbol);
  if (symbol->kind == ML_SYMBOL_ROUTINE) {
    MlNode *function = erase_function(extraction, symbol->definition);
    ocaml_functions(writer, (MlNodes){&function, 1, 1}, declaration->flags & ML_IS_RECURSIVE);
    return;
  }
  ocaml_put(writer, "let %s : %s =", symbol->name ? ocaml_name(writer, symbol) : "_",
            ocaml_type(writer, symbol->sort, 0));
  ocaml_indented(writer, erase_expression(extraction, declaration->a, 0));
}

// The text starts at no indentation.
static void write_symbol(Document *document, const MlSymbol *symbol) {
  OcamlWriter *writer = &document->writer;
  bool is_given = ocaml_is_given(writer, symbol), is_type = symbol->kind == ML_SYMBOL_TYPE;
  writer->extraction->current = symbol;
  writer->module = is_given ? NULL : symbol->module;
  writer->quotes_variables = is_given || is_type;
  writer->variables = writer->quotes_variables ? symbol->variables : (FoSorts){0};
  g_hash_table_remove_all(writer->locals);
  g_string_truncate(writer->text, 0);
  if (is_type) write_type(writer, symbol);
  else if (is_given) write_signature(writer, symbol);
  else if (symbol->kind == ML_SYMBOL_EXCEPTION)
    ocaml_put(writer, "exception %s%s", ocaml_name(writer, symbol), ocaml_payload(writer, symbol));
  else write_value(writer, symbol);
  if (is_given) ocaml_put(writer, " (* %s *)", ocaml_module(writer, symbol->module)->name);
  g_hash_table_insert(document->texts, (void *)symbol,
                      arena_string(writer->extraction->arena, writer->text->str));
}

// A string literal may span lines, and must not be indented.
static void place(OcamlWriter *writer, const char *keyword, const char *text) {
  ocaml_break(writer);
  ocaml_put(writer, "%s", keyword);
  for (bool in_string = false; *text; text++) {
    if (*text == '\n' && !in_string) ocaml_break(writer);
    else g_string_append_c(writer->text, *text);
    if (*text == '"') in_string = !in_string;
    if (*text == '\\') g_string_append_c(writer->text, *++text);
  }
}

static const char *text_of(const Document *document, const MlSymbol *symbol) {
  return g_hash_table_lookup(document->texts, symbol);
}

static void place_types(Document *document, const OcamlModule *module) {
  vec_each (type, &module->types)
    place(&document->writer, type == module->types.items ? "type " : "and ",
          text_of(document, *type));
  vec_each (exception, &module->exceptions)
    place(&document->writer, "", text_of(document, *exception));
}

static void place_values(Document *document, const MlModule *module) {
  OcamlWriter *writer = &document->writer;
  vec_each (declaration, &module->declarations) {
    MlNodes members = (*declaration)->kind == ML_DEFINE  ? (*declaration)->items
                      : (*declaration)->kind == ML_MATCH ? (MlNodes){declaration, 1, 1}
                                                         : (MlNodes){0};
    bool is_first = true;
    vec_each (member, &members) {
      const char *text = text_of(document, (*member)->symbol);
      if (!text || ocaml_is_given(writer, (*member)->symbol)) continue;
      if (!g_str_has_suffix(writer->text->str, "struct")) ocaml_put(writer, "\n");
      place(writer, is_first ? "" : "and ", is_first ? text : text + strlen("let rec "));
      is_first = false;
    }
  }
}

typedef enum { TYPES = 1, VALUES = 2 } Contents;

// A module that would be empty is left out.
static void place_modules(Document *document, Contents contents) {
  OcamlWriter *writer = &document->writer;
  vec_each (module, &writer->extraction->program->modules) {
    const OcamlModule *own = g_hash_table_lookup(writer->modules, *module);
    if (!own) continue;
    size_t start = writer->text->len;
    ocaml_put(writer, "\n");
    place(writer, "module ", own->name);
    ocaml_put(writer, " = struct");
    writer->depth++;
    if (contents == VALUES && own->types.count + own->exceptions.count)
      place(writer, "include ", own->name);
    size_t inside = writer->text->len;
    if (contents & TYPES) place_types(document, own);
    if (contents & VALUES) place_values(document, *module);
    writer->depth--;
    if (writer->text->len == inside) g_string_truncate(writer->text, start);
    else place(writer, "end", "");
  }
}

static void open_functor(Document *document, const char *head, const char *keyword,
                         MlSymbols parameters) {
  OcamlWriter *writer = &document->writer;
  ocaml_put(writer, "\n");
  place(writer, "module ", head);
  writer->depth++;
  vec_each (parameter, &parameters) place(writer, keyword, text_of(document, *parameter));
  writer->depth--;
  place(writer, "end) = struct", "");
  writer->depth++;
}

// The signatures of undefined values may name any type, so the types come before them.
static void place_all(Document *document) {
  OcamlWriter *writer = &document->writer;
  g_string_printf(writer->text, "(* Extracted from %s by Surefoot. *)\n[@@@warning \"-a\"]",
                  writer->extraction->source);
  if (writer->given_types.count)
    open_functor(document, "Of_types (Types : sig", "type ", writer->given_types);
  place_modules(document, writer->given_values.count ? TYPES : TYPES | VALUES);
  if (writer->given_values.count) {
    open_functor(document, "Of_values (Values : sig", "", writer->given_values);
    place_modules(document, VALUES);
  }
  while (writer->depth) {
    writer->depth--;
    place(writer, "end", "");
  }
  ocaml_put(writer, "\n");
}

const char *ocaml_write(Extraction *extraction) {
  Document document = {{extraction, .names = extraction_table(extraction, false),
                        .modules = extraction_table(extraction, false),
                        .module_names = extraction_table(extraction, true),
                        .locals = extraction_table(extraction, true),
                        .text = extraction_text(extraction)},
                       extraction_table(extraction, false)};
  OcamlWriter *writer = &document.writer;
  extraction_reserve(extraction, writer->module_names,
                     "Z Q Stdlib Array Types Values Of_types Of_values");
  vec_each (root, &extraction->roots) ocaml_name(writer, (*root)->symbol);
  for (int i = 0; i < writer->pending.count; i++) write_symbol(&document, writer->pending.items[i]);
  place_all(&document);
  return arena_string(extraction->arena, writer->text->str);
}
