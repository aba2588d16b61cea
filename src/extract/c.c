// Declarations as C: the functions that were asked for, and static copies of what they call.
#include "extract/c_writer.h"

enum { MOST_FUNCTIONS = 100000 };

static const char *need(CWriter *writer, const MlSymbol *symbol, FoSorts arguments,
                        bool is_public) {
  const char *key = c_format(writer, "%p", (void *)symbol);
  FoInstance instance = {.from = symbol->variables};
  vec_each (argument, &arguments) {
    key = c_format(writer, "%s%s", key, c_sort_key(writer, *argument));
    vec_push(writer->extraction->arena, &instance.to,
             fo_sort_instantiate(writer->extraction->program->logic, *argument, writer->instance));
  }
  const char *name = g_hash_table_lookup(writer->functions, key);
  if (name) return name;
  if (writer->pending.count == MOST_FUNCTIONS)
    c_refuse(writer, "C would need more than %d copies of generic functions", MOST_FUNCTIONS);
  name = c_global_name(writer, symbol, arguments);
  g_hash_table_insert(writer->functions, (char *)key, (char *)name);
  vec_push(writer->extraction->arena, &writer->pending,
           (CFunction){symbol, instance, name, is_public});
  return name;
}

const char *c_function(CWriter *writer, const MlNode *use) {
  const MlSymbol *symbol = use->symbol;
  if (use->effect && use->effect->raises.count)
    c_refuse(writer, "it calls '%s', which may raise the exception '%s'", symbol->name,
             use->effect->raises.items[0]->name);
  if (symbol->kind == ML_SYMBOL_ROUTINE && !symbol->definition->b && symbol->module->library)
    c_refuse(writer, "'%s' has no definition in C", symbol->name);
  return need(writer, symbol, use->instance, false);
}

static const char *signature(CWriter *writer, const CFunction *function, const CType *result) {
  GString *text = extraction_text(writer->extraction);
  vec_each (parameter, &function->symbol->parameters) {
    if (symbol_is_ghost(*parameter)) continue;
    writer->position = (*parameter)->position;
    const CType *type = c_type(writer, (*parameter)->sort, 0);
    if (type->shape == C_VOID) continue;
    const char *name = c_local_name(writer, (*parameter)->name);
    g_hash_table_insert(writer->places, *parameter, (char *)name);
    g_string_append_printf(text, "%s%s%s", text->len ? ", " : "", type->text, name);
  }
  return c_format(writer, "%s%s(%s)", result->text, function->name, text->len ? text->str : "void");
}

// A global variable becomes a function, so it must be a constant. NULL for a `val`.
static const MlNode *erased_body(CWriter *writer, const MlSymbol *symbol, const CType *result) {
  if (symbol->kind == ML_SYMBOL_ROUTINE)
    return erase_function(writer->extraction, symbol->definition)->b;
  const MlNode *declaration = g_hash_table_lookup(writer->extraction->declarations, symbol);
  if (result->has_pointer || !symbol->name || declaration->effect->uses.count ||
      declaration->effect->is_partial)
    c_refuse(writer, "a global variable must be a constant; pass mutable data as an argument");
  if (extraction_is_undefined(declaration)) return NULL;
  return erase_expression(writer->extraction, declaration->a, 0);
}

static void write_function(CWriter *writer, CFunction function) {
  const MlSymbol *symbol = function.symbol;
  writer->extraction->current = symbol;
  writer->instance = function.instance, writer->position = symbol->position;
  g_hash_table_remove_all(writer->locals);
  g_hash_table_remove_all(writer->places);
  const CType *result = c_type(writer, symbol->sort, symbol->mask);
  const MlNode *body = erased_body(writer, symbol, result);
  const char *head = signature(writer, &function, result);
  const char *linkage = !body ? "extern " : function.is_public ? "" : "static ";
  g_string_append_printf(writer->prototypes, "%s%s;\n", linkage, head);
  if (!body) return;
  if (symbol->definition && symbol->definition->effect->raises.count)
    extraction_refuse(writer->extraction, symbol->position, "it may raise the exception '%s'",
                      symbol->definition->effect->raises.items[0]->name);
  c_line(writer, "\n%s%s {", linkage, head);
  writer->depth++;
  const char *target = result->shape == C_VOID ? NULL : C_RETURN;
  // Unless a pointer can get out, the blocks that it allocates end with it.
  if (result->has_pointer ||
      (symbol->definition && c_stores_pointer(writer, symbol->definition->effect)))
    c_statement(writer, body, target);
  else c_releasing(writer, body, target);
  writer->depth--;
  c_line(writer, "}");
}

// A generic function is written only at the types at which others call it.
static void need_roots(CWriter *writer) {
  Extraction *extraction = writer->extraction;
  vec_each (root, &extraction->roots)
    if (!(*root)->symbol->variables.count) need(writer, (*root)->symbol, (FoSorts){0}, true);
  if (writer->pending.count) return;
  extraction->current = extraction->roots.items[0]->symbol;
  writer->position = extraction->current->position;
  c_refuse(writer, "it is polymorphic; call it from a function that is not");
}

const char *c_write(Extraction *extraction) {
  CWriter writer = {extraction,
                    .globals = extraction_table(extraction, true),
                    .types = extraction_table(extraction, true),
                    .functions = extraction_table(extraction, true),
                    .helpers = extraction_table(extraction, true),
                    .declarations = extraction_text(extraction),
                    .prototypes = extraction_text(extraction),
                    .locals = extraction_table(extraction, true),
                    .places = extraction_table(extraction, false),
                    .text = extraction_text(extraction)};
  char *stem =
      c_format(&writer, "%s%.*s_memory", g_ascii_isalpha(*extraction->source) ? "" : "file",
               (int)strcspn(extraction->source, "."), extraction->source);
  const char *prefix = writer.prefix = g_strdelimit(stem, "- ", '_');
  extraction_reserve(extraction, writer.globals,
                     c_format(&writer, "%s_mark %s_release %s_block %s_newest %s_allocate", prefix,
                              prefix, prefix, prefix, prefix));
  need_roots(&writer);
  for (int i = 0; i < writer.pending.count; i++) write_function(&writer, writer.pending.items[i]);
  GString *head = extraction_text(extraction);
  g_string_printf(head,
                  "// Extracted from %s by Surefoot.\n#include <stdbool.h>\n#include <stddef.h>\n"
                  "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n\n",
                  extraction->source);
  if (writer.allocates) c_put_allocator(&writer, head);
  return c_format(&writer, "%s%s%s%s", head->str, writer.declarations->str, writer.prototypes->str,
                  writer.text->str);
}
