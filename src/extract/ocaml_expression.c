// Erased expressions and patterns as OCaml. No two locals of a declaration share a name, so a `let`
// may reach further than it does in WhyML.
#include "extract/ocaml_writer.h"
#include "extract/primitives.h"

enum { DEEPEST_INDENT = 40, LONGEST_NATIVE_LITERAL = 18 };

static void expression(OcamlWriter *writer, const MlNode *node);

void ocaml_put(OcamlWriter *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(writer->text, format, arguments);
  va_end(arguments);
}

void ocaml_break(OcamlWriter *writer) {
  ocaml_put(writer, "\n%*s", 2 * MIN(writer->depth, DEEPEST_INDENT), "");
}

void ocaml_indented(OcamlWriter *writer, const MlNode *node) {
  writer->depth++;
  ocaml_break(writer);
  expression(writer, node);
  writer->depth--;
}

static int count_present(MlNodes nodes) {
  int count = 0;
  vec_each (node, &nodes) count += *node != NULL;
  return count;
}

static bool is_atom(const OcamlWriter *writer, const MlNode *node) {
  switch (node->kind) {
  case ML_VARIABLE:
  case ML_TUPLE:
  case ML_STRING:
  case ML_TRUE:
  case ML_FALSE: return true;
  case ML_BINDER: return !node->b;
  case ML_INTEGER:
    return ocaml_is_native(node->sort) ? *node->name != '-'
                                       : !node->name[1] && strchr("01", *node->name);
  case ML_CALL: break;
  default: return false;
  }
  const MlSymbol *symbol = node->symbol;
  const Primitive *primitive = primitive_of(symbol);
  if (primitive) return !strpbrk(primitive->ocaml, " #$%");
  if (symbol->kind == ML_SYMBOL_FIELD)
    return !ocaml_is_given(writer, symbol) &&
           ocaml_is_record(ml_type_of(symbol->parameters.items[0]->sort));
  if (symbol->kind == ML_SYMBOL_ROUTINE) return !node->items.count && !ocaml_takes_unit(symbol);
  return !count_present(node->items) || ocaml_is_record(symbol->owner);
}

static void enclosed(OcamlWriter *writer, const MlNode *node, bool needs_parentheses) {
  if (needs_parentheses) ocaml_put(writer, "(");
  writer->depth += needs_parentheses;
  expression(writer, node);
  writer->depth -= needs_parentheses;
  if (needs_parentheses) ocaml_put(writer, ")");
}

static void atom(OcamlWriter *writer, const MlNode *node) {
  enclosed(writer, node, !is_atom(writer, node));
}

// Whether it fits on a line, and can stand before a comma, a semicolon or `else`.
static bool is_simple(const OcamlWriter *writer, const MlNode *node) {
  if (node->kind == ML_CALL) {
    const Primitive *primitive = primitive_of(node->symbol);
    return !primitive || !(strstr(primitive->ocaml, "<- $") || strstr(primitive->ocaml, ":="));
  }
  return is_atom(writer, node) || (node->kind >= ML_APPLY && node->kind <= ML_OR) ||
         node->kind == ML_RAISE || node->kind == ML_ABSURD;
}

static void operand(OcamlWriter *writer, const MlNode *node) {
  enclosed(writer, node, !is_simple(writer, node));
}

// After a keyword or arrow, on the same line if it is short.
static void body(OcamlWriter *writer, const MlNode *node) {
  if (!is_simple(writer, node)) {
    ocaml_indented(writer, node);
    return;
  }
  ocaml_put(writer, " ");
  expression(writer, node);
}

static void list(OcamlWriter *writer, MlNodes items) {
  const char *separator = "";
  ocaml_put(writer, "(");
  vec_each (item, &items) {
    if (!*item) continue;
    ocaml_put(writer, "%s", separator);
    operand(writer, *item);
    separator = ", ";
  }
  ocaml_put(writer, ")");
}

static void integer(OcamlWriter *writer, const MlNode *node) {
  const char *digits = node->name;
  if (ocaml_is_native(node->sort)) ocaml_put(writer, "%s", digits);
  else if (is_atom(writer, node)) ocaml_put(writer, *digits == '0' ? "Z.zero" : "Z.one");
  else if (strlen(digits) > LONGEST_NATIVE_LITERAL) ocaml_put(writer, "Z.of_string \"%s\"", digits);
  else ocaml_put(writer, *digits == '-' ? "Z.of_int (%s)" : "Z.of_int %s", digits);
}

static void native_operand(OcamlWriter *writer, const MlNode *node) {
  if (node->kind == ML_INTEGER && strlen(node->name) <= LONGEST_NATIVE_LITERAL) {
    ocaml_put(writer, *node->name == '-' ? "(%s)" : "%s", node->name);
    return;
  }
  bool is_native = ocaml_is_native(node->sort);
  if (!is_native) ocaml_put(writer, "(Z.to_int ");
  atom(writer, node);
  if (!is_native) ocaml_put(writer, ")");
}

static void unbounded_operand(OcamlWriter *writer, const MlNode *node) {
  bool is_native = ocaml_is_native(node->sort);
  if (is_native) ocaml_put(writer, "(Z.of_int ");
  atom(writer, node);
  if (is_native) ocaml_put(writer, ")");
}

static int width_of(OcamlWriter *writer, const MlNode *node) {
  const MlNode *range = extraction_range(node->sort);
  if (!range || *range->a->name == '-')
    extraction_refuse(writer->extraction, node->position, "this is not a bit vector");
  int bits = 1;
  while (!extraction_range_fits(range, bits, false)) bits++;
  return bits;
}

static void expand(OcamlWriter *writer, const MlNode *node, const char *at, MlNodes operands) {
  for (; *at; at++) {
    if (!strchr("$#%", *at)) {
      g_string_append_c(writer->text, *at);
      continue;
    }
    char form = *at++;
    int index = *at == 'W' ? 0 : *at - '1';
    if (index >= operands.count)
      extraction_refuse(writer->extraction, node->position,
                        "'%s' does not have the standard library's type", node->symbol->name);
    const MlNode *item = operands.items[index];
    // In OCaml, !r.f is (!r).f.
    bool is_after_bang = writer->text->str[writer->text->len - 1] == '!';
    if (*at == 'W') ocaml_put(writer, "%d", width_of(writer, item));
    else if (form == '#') native_operand(writer, item);
    else if (form == '%') unbounded_operand(writer, item);
    else enclosed(writer, item, is_after_bang ? item->kind != ML_VARIABLE : !is_atom(writer, item));
  }
}

static void primitive_call(OcamlWriter *writer, const MlNode *node, const Primitive *primitive) {
  MlNodes operands = {0};
  vec_each (item, &node->items)
    if (*item) vec_push(writer->extraction->arena, &operands, *item);
  bool is_native = ocaml_is_native(node->sort);
  bool is_wide =
      primitive->wide && !is_native && operands.count && !ocaml_is_native(operands.items[0]->sort);
  const char *template = is_wide ? primitive->wide : primitive->ocaml;
  char form = strchr("#%", *template) && !g_ascii_isdigit(template[1]) ? *template ++ : 0;
  if (form == '#' && !is_native) ocaml_put(writer, "Z.of_int (");
  if (form == '%') ocaml_put(writer, "%sZ.extract (", is_native ? "Z.to_int (" : "");
  expand(writer, node, template, operands);
  if (form == '#' && !is_native) ocaml_put(writer, ")");
  if (form == '%') ocaml_put(writer, ") 0 %d%s", width_of(writer, node), is_native ? ")" : "");
}

static const char *field_path(OcamlWriter *writer, const MlSymbol *field) {
  return primitive_of(field) ? "Stdlib.contents" : ocaml_path(writer, field);
}

static void construction(OcamlWriter *writer, const MlNode *node) {
  const MlSymbol *constructor = node->symbol;
  if (!ocaml_is_record(constructor->owner)) {
    ocaml_put(writer, "%s", ocaml_path(writer, constructor));
    if (!count_present(node->items)) return;
    ocaml_put(writer, " ");
    if (node->items.count == 1) atom(writer, node->items.items[0]);
    else list(writer, node->items);
    return;
  }
  const char *separator = "{ ";
  for (int i = 0; i < node->items.count; i++) {
    if (!node->items.items[i]) continue;
    ocaml_put(writer, "%s%s = ", separator, field_path(writer, constructor->parameters.items[i]));
    operand(writer, node->items.items[i]);
    separator = "; ";
  }
  ocaml_put(writer, " }");
}

// A field that every constructor has.
static void projection(OcamlWriter *writer, const MlNode *node, const MlSymbol *type) {
  ocaml_put(writer, "(function");
  vec_each (constructor, &type->constructors) {
    ocaml_put(writer, " | %s ", ocaml_path(writer, *constructor));
    const char *separator = "(";
    vec_each (field, &(*constructor)->parameters) {
      if (symbol_is_ghost(*field)) continue;
      ocaml_put(writer, "%s%s", separator, (*field)->name == node->symbol->name ? "x" : "_");
      separator = ", ";
    }
    ocaml_put(writer, ")");
  }
  ocaml_put(writer, " -> x) ");
  atom(writer, node->items.items[0]);
}

static void call(OcamlWriter *writer, const MlNode *node) {
  const MlSymbol *symbol = node->symbol;
  const Primitive *primitive = primitive_of(symbol);
  if (primitive) {
    primitive_call(writer, node, primitive);
  } else if (symbol->kind == ML_SYMBOL_CONSTRUCTOR) {
    if (symbol->owner->flags & ML_IS_PRIVATE)
      extraction_refuse(writer->extraction, node->position, "it matches on the private type '%s'",
                        symbol->owner->name);
    construction(writer, node);
  } else if (symbol->kind == ML_SYMBOL_ROUTINE || ocaml_is_given(writer, symbol)) {
    ocaml_put(writer, "%s%s", ocaml_path(writer, symbol), ocaml_takes_unit(symbol) ? " ()" : "");
    vec_each (item, &node->items) {
      if (!*item) continue;
      ocaml_put(writer, " ");
      atom(writer, *item);
    }
  } else if (is_atom(writer, node)) {
    atom(writer, node->items.items[0]);
    ocaml_put(writer, ".%s", ocaml_path(writer, symbol));
  } else {
    projection(writer, node, ml_type_of(symbol->parameters.items[0]->sort));
  }
}

// An exception with its value, as an expression or a pattern.
static void exception(OcamlWriter *writer, const MlSymbol *symbol, const MlNode *value) {
  ocaml_put(writer, "%s", ocaml_path(writer, symbol));
  if (extraction_is_void(symbol->sort, symbol->mask)) return;
  ocaml_put(writer, " ");
  atom(writer, value);
}

static void raising(OcamlWriter *writer, const MlNode *node) {
  bool has_step =
      extraction_is_void(node->symbol->sort, node->symbol->mask) && !erased_is_unit(node->a);
  if (has_step) {
    ocaml_put(writer, "(");
    atom(writer, node->a);
    ocaml_put(writer, "; ");
  }
  ocaml_put(writer, "%s (", node->symbol->flags & ML_IS_JUMP ? "raise_notrace" : "raise");
  exception(writer, node->symbol, node->a);
  ocaml_put(writer, has_step ? "))" : ")");
}

static void exception_scope(OcamlWriter *writer, const MlNode *node) {
  const char *name = ocaml_name(writer, node->symbol);
  const char *payload = ocaml_payload(writer, node->symbol);
  ocaml_put(writer, "let exception %s%s in", name, payload);
  ocaml_break(writer);
  if (node->kind == ML_EXCEPTION) {
    expression(writer, node->a);
    return;
  }
  ocaml_put(writer, "begin try");
  ocaml_indented(writer, node->a);
  ocaml_break(writer);
  ocaml_put(writer, *payload ? "with %s x -> x end" : "with %s -> () end", name);
}

static void match(OcamlWriter *writer, const MlNode *node) {
  if (erased_is_let(node)) {
    ocaml_put(writer, "let ");
    operand(writer, node->items.items[0]->a);
    ocaml_put(writer, " =");
    body(writer, node->a);
    ocaml_put(writer, " in");
    ocaml_break(writer);
    expression(writer, node->items.items[0]->b);
    return;
  }
  ocaml_put(writer, node->items.count ? "begin match" : "begin try");
  body(writer, node->a);
  ocaml_put(writer, " with");
  for (int i = 3; i < ml_child_count(node); i++) {
    const MlNode *item = ml_child(node, i);
    bool is_handler = i - 3 >= node->items.count;
    ocaml_break(writer);
    ocaml_put(writer, is_handler && node->items.count ? "| exception " : "| ");
    if (is_handler) exception(writer, item->symbol, item->a);
    else expression(writer, item->a);
    ocaml_put(writer, " ->");
    body(writer, item->b);
  }
  ocaml_break(writer);
  ocaml_put(writer, "end");
}

static void branch(OcamlWriter *writer, const MlNode *node) {
  bool is_block = !is_simple(writer, node);
  if (is_block) ocaml_put(writer, " begin");
  body(writer, node);
  if (!is_block) return;
  ocaml_break(writer);
  ocaml_put(writer, "end");
}

static void conditional(OcamlWriter *writer, const MlNode *node) {
  ocaml_put(writer, "if ");
  operand(writer, node->a);
  ocaml_put(writer, " then");
  branch(writer, node->b);
  if (erased_is_unit(node->c)) return;
  if (is_simple(writer, node->b)) ocaml_break(writer);
  else ocaml_put(writer, " ");
  ocaml_put(writer, node->c->kind == ML_IF ? "else " : "else");
  if (node->c->kind == ML_IF) conditional(writer, node->c);
  else branch(writer, node->c);
}

static void loop_body(OcamlWriter *writer, const MlNode *node) {
  ocaml_put(writer, " do");
  ocaml_indented(writer, node->b);
  ocaml_break(writer);
  ocaml_put(writer, "done");
}

static void counted_loop(OcamlWriter *writer, const MlNode *node) {
  const char *index = ocaml_name(writer, node->symbol);
  bool is_downward = node->flags & ML_IS_DOWNWARD;
  if (ocaml_is_native(node->a->sort)) {
    ocaml_put(writer, "for %s = ", index);
    atom(writer, node->a);
    ocaml_put(writer, is_downward ? " downto " : " to ");
    atom(writer, node->c);
    loop_body(writer, node);
    return;
  }
  const char *loop = ocaml_fresh(writer, "loop");
  ocaml_put(writer, "let rec %s %s = if Z.%s %s ", loop, index, is_downward ? "geq" : "leq", index);
  atom(writer, node->c);
  ocaml_put(writer, " then begin");
  ocaml_indented(writer, node->b);
  ocaml_put(writer, ";");
  ocaml_break(writer);
  ocaml_put(writer, "  %s (Z.%s %s)", loop, is_downward ? "pred" : "succ", index);
  ocaml_break(writer);
  ocaml_put(writer, "end in %s ", loop);
  atom(writer, node->a);
}

// A function that is a value keeps the places of its ghost parameters.
static void parameters(OcamlWriter *writer, const MlSymbol *function, bool is_value) {
  vec_each (parameter, &function->parameters)
    if (is_value || !symbol_is_ghost(*parameter))
      ocaml_put(writer, " %s", (*parameter)->name ? ocaml_name(writer, *parameter) : "_");
  if (!is_value && ocaml_takes_unit(function)) ocaml_put(writer, " ()");
}

// The type is written out so that polymorphic recursion is accepted, and so that local exceptions
// can name its variables.
static void definition(OcamlWriter *writer, const MlNode *function) {
  const MlSymbol *symbol = function->symbol;
  int outer = writer->variables.count;
  ocaml_put(writer, "%s :%s", ocaml_name(writer, symbol), symbol->variables.count ? " type" : "");
  vec_each (variable, &symbol->variables) {
    vec_push(writer->extraction->arena, &writer->variables, *variable);
    ocaml_put(writer, " %s", ocaml_type(writer, *variable, 0));
  }
  ocaml_put(writer, "%s %s =", symbol->variables.count ? "." : "",
            ocaml_function_type(writer, symbol));
  if (symbol->parameters.count || ocaml_takes_unit(symbol)) {
    ocaml_put(writer, " fun");
    parameters(writer, symbol, false);
    ocaml_put(writer, " ->");
  }
  ocaml_indented(writer, function->b);
  writer->variables.count = outer;
}

void ocaml_functions(OcamlWriter *writer, MlNodes functions, bool is_recursive) {
  vec_each (function, &functions) {
    if (function > functions.items) ocaml_break(writer);
    ocaml_put(writer, function > functions.items ? "and " : is_recursive ? "let rec " : "let ");
    definition(writer, *function);
  }
}

static void infix(OcamlWriter *writer, const MlNode *node, const char *sign) {
  atom(writer, node->a);
  ocaml_put(writer, "%s", sign);
  atom(writer, node->b);
}

static void expression(OcamlWriter *writer, const MlNode *node) {
  switch (node->kind) {
  case ML_VARIABLE: ocaml_put(writer, "%s", ocaml_path(writer, node->symbol)); break;
  case ML_BINDER:
    if (node->b) atom(writer, node->b);
    ocaml_put(writer, node->b ? " as %s" : "%s",
              node->symbol ? ocaml_name(writer, node->symbol) : "_");
    break;
  case ML_EITHER: infix(writer, node, " | "); break;
  case ML_CALL: call(writer, node); break;
  case ML_TUPLE: list(writer, node->items); break;
  case ML_APPLY: infix(writer, node, " "); break;
  case ML_INTEGER: integer(writer, node); break;
  case ML_REAL:
    if (ml_type_of(node->sort))
      extraction_refuse(writer->extraction, node->position, "it has a floating-point literal");
    ocaml_put(writer, "Q.of_string \"%s\"", node->name);
    break;
  case ML_STRING: ocaml_put(writer, "%s", node->name); break; // the escapes are OCaml's
  case ML_TRUE: ocaml_put(writer, "true"); break;
  case ML_FALSE: ocaml_put(writer, "false"); break;
  case ML_NOT: ocaml_put(writer, "not "), atom(writer, node->a); break;
  case ML_AND: infix(writer, node, " && "); break;
  case ML_OR: infix(writer, node, " || "); break;
  case ML_IF: conditional(writer, node); break;
  case ML_MATCH: match(writer, node); break;
  case ML_FUNCTION:
    ocaml_put(writer, "fun");
    parameters(writer, node->symbol, true);
    ocaml_put(writer, " ->");
    body(writer, node->b);
    break;
  case ML_DEFINE:
    ocaml_functions(writer, node->items, node->flags & ML_IS_RECURSIVE);
    ocaml_put(writer, " in");
    ocaml_break(writer);
    expression(writer, node->a);
    break;
  case ML_SEQUENCE:
    vec_each (item, &node->items) {
      if (item > node->items.items) ocaml_put(writer, ";"), ocaml_break(writer);
      expression(writer, *item);
    }
    break;
  case ML_ASSIGN:
    atom(writer, node->a);
    if (primitive_of(node->symbol)) ocaml_put(writer, " := ");
    else ocaml_put(writer, ".%s <- ", ocaml_path(writer, node->symbol));
    operand(writer, node->b);
    break;
  case ML_WHILE:
    ocaml_put(writer, "while ");
    operand(writer, node->a);
    loop_body(writer, node);
    break;
  case ML_FOR: counted_loop(writer, node); break;
  case ML_RAISE: raising(writer, node); break;
  case ML_CATCH:
  case ML_EXCEPTION: exception_scope(writer, node); break;
  default: ocaml_put(writer, "assert false");
  }
}
