// Erased expressions as C expressions.
#include "extract/c_writer.h"
#include "extract/primitives.h"

const char *c_atom(CWriter *writer, const char *expression) {
  bool is_tight = !strchr("*&-!~(", *expression);
  int depth = 0;
  for (const char *at = expression; *at && is_tight; at++) {
    depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    is_tight = depth || *at != ' ';
  }
  return is_tight ? expression : c_format(writer, "(%s)", expression);
}

// Only the address of a variable starts with &.
const char *c_part(CWriter *writer, const char *whole, const CType *type, const char *member) {
  bool is_address = *whole == '&';
  if (type->shape == C_REFERENCE)
    return is_address ? whole + 1 : c_format(writer, "*%s", c_atom(writer, whole));
  return c_format(writer, "%s%s%s", is_address ? whole + 1 : c_atom(writer, whole),
                  type->shape == C_OBJECT && !is_address ? "->" : ".", member);
}

static const CType *type_of(CWriter *writer, const MlNode *node) {
  writer->position = node->position;
  return c_type(writer, node->sort, node->mask);
}

static const char *integer(CWriter *writer, const char *digits, const CType *type) {
  if (strcmp(digits, "-9223372036854775808") == 0) return "INT64_MIN";
  if (strcmp(digits, "-2147483648") == 0 && strcmp(type->name, "int32") == 0) return "INT32_MIN";
  if (strcmp(type->name, "uint32") == 0) return c_format(writer, "%su", digits);
  if (!g_str_has_suffix(type->name, "64")) return digits;
  return c_format(writer, "%sINT64_C(%s)", *type->name == 'u' ? "U" : "", digits);
}

// NULL for each that has no value.
static Strings values_of(CWriter *writer, MlNodes nodes) {
  Strings values = {0};
  vec_each (node, &nodes)
    vec_push(writer->extraction->arena, &values, *node ? c_value(writer, *node) : NULL);
  return values;
}

static const char *joined(CWriter *writer, Strings values) {
  g_autoptr(GString) text = g_string_new(NULL);
  vec_each (value, &values)
    if (*value) g_string_append_printf(text, "%s%s", text->len ? ", " : "", *value);
  return c_format(writer, "%s", text->str);
}

static bool is_named(const MlNode *node, const char *name) {
  return node->kind == ML_CALL && primitive_of(node->symbol) &&
         strcmp(node->symbol->name, name) == 0;
}

// An unbounded integer may be a literal, or pass from one machine type to another.
static const char *conversion(CWriter *writer, const MlNode *node) {
  const CType *type = type_of(writer, node);
  const MlNode *operand = node->items.items[0];
  if (operand->kind == ML_INTEGER) return integer(writer, operand->name, type);
  // The to_int of a bit vector is not its value, but takes the top bit as a sign.
  if (is_named(operand, "to_uint") ||
      (is_named(operand, "to_int") && primitive_of(operand->symbol)->wide))
    operand = operand->items.items[0];
  return c_format(writer, "(%s_t)%s", type->name, c_atom(writer, c_value(writer, operand)));
}

static const char *expand(CWriter *writer, const MlNode *node, const char *template) {
  Strings operands = values_of(writer, node->items);
  const CType *own = type_of(writer, node);
  if (own->shape == C_VOID) own = type_of(writer, node->items.items[0]);
  bool is_call = g_str_has_prefix(template, "$0_");
  if (is_call) {
    const char *name = template + strlen("$0_");
    c_need_helper(writer, own, c_format(writer, "%.*s", (int)strcspn(name, "("), name));
    return c_format(writer, "%s_%.*s(%s)", own->name, (int)strcspn(name, "("), name,
                    joined(writer, operands));
  }
  GString *text = extraction_text(writer->extraction);
  for (const char *at = template; *at; at++) {
    bool is_contents = at[0] == '*' && at[1] == '$';
    at += is_contents;
    if (*at != '$') {
      g_string_append_c(text, *at);
      continue;
    }
    if (at[1] == '0') {
      g_string_append(text, own->name);
      at++;
      continue;
    }
    bool is_free = at > template && (at[-1] == '[' || g_str_has_suffix(text->str, " = "));
    int index = *++at - '1';
    if (index >= operands.count || !operands.items[index])
      c_refuse(writer, "'%s' does not have the standard library's type", node->symbol->name);
    const char *operand = operands.items[index];
    g_string_append(text, is_contents ? c_part(writer, operand, &(CType){.shape = C_REFERENCE}, "")
                          : is_free   ? operand
                                      : c_atom(writer, operand));
  }
  return text->str;
}

bool c_builds_object(CWriter *writer, const MlNode *node) {
  if (node->kind != ML_CALL ||
      (node->symbol->kind != ML_SYMBOL_CONSTRUCTOR && !is_named(node, "ref")))
    return false;
  CShape shape = type_of(writer, node)->shape;
  return shape == C_REFERENCE || shape == C_OBJECT;
}

// Of a tuple or a constructor.
const char *c_object_contents(CWriter *writer, const MlNode *node) {
  Strings values = values_of(writer, node->items);
  const CType *type = type_of(writer, node);
  if (type->shape == C_VOID) return NULL;
  if (type->shape == C_REFERENCE) return values.items[0];
  for (int i = 0; i < values.count; i++)
    if (values.items[i])
      values.items[i] =
          c_format(writer, ".%s = %s",
                   c_member(writer, node->symbol ? node->symbol->parameters.items[i] : NULL, i),
                   values.items[i]);
  for (int i = 0; i < type->tags.count; i++) {
    if (node->symbol->owner->constructors.items[i] != node->symbol) continue;
    if (type->shape == C_ENUM) return type->tags.items[i];
    vec_push(writer->extraction->arena, &values,
             c_format(writer, ".tag = %s", type->tags.items[i]));
  }
  return c_format(writer, "(%s){%s}", type->name, joined(writer, values));
}

static const char *call(CWriter *writer, const MlNode *node) {
  const MlSymbol *symbol = node->symbol;
  const CType *type = type_of(writer, node);
  const Primitive *primitive = primitive_of(symbol);
  if (c_builds_object(writer, node)) {
    c_need_helper(writer, type, "new");
    return c_format(writer, "%s_new(%s)", type->name, c_object_contents(writer, node));
  }
  if (symbol->kind == ML_SYMBOL_CONSTRUCTOR) return c_object_contents(writer, node);
  if (primitive && primitive->c) return expand(writer, node, primitive->c);
  if (is_named(node, "of_int")) return conversion(writer, node);
  Strings values = values_of(writer, node->items);
  if (symbol->kind == ML_SYMBOL_FIELD && type->shape == C_VOID) return NULL;
  if (symbol->kind == ML_SYMBOL_FIELD)
    return c_part(writer, values.items[0], type_of(writer, node->items.items[0]),
                  c_member(writer, symbol, 0));
  writer->position = node->position;
  if (primitive) c_refuse(writer, "'%s' has no definition in C", symbol->name);
  return c_format(writer, "%s(%s)", c_function(writer, node), joined(writer, values));
}

// The second operand's statements, if it has any, must run only where it does.
static const char *connective(CWriter *writer, const MlNode *node) {
  const char *first = c_value(writer, node->a);
  size_t start = writer->text->len;
  writer->depth++;
  const char *second = c_value(writer, node->b);
  writer->depth--;
  bool is_and = node->kind == ML_AND;
  if (writer->text->len == start)
    return c_format(writer, "%s %s %s", c_atom(writer, first), is_and ? "&&" : "||",
                    c_atom(writer, second));
  const char *statements = c_format(writer, "%s", writer->text->str + start);
  g_string_truncate(writer->text, start);
  const char *result = c_declare(writer, type_of(writer, node), "holds", first);
  c_line(writer, "if (%s%s) {", is_and ? "" : "!", result);
  g_string_append(writer->text, statements);
  c_line(writer, "  %s = %s;", result, second);
  c_line(writer, "}");
  return result;
}

static const char *expression(CWriter *writer, const MlNode *node, const CType *type) {
  switch (node->kind) {
  case ML_VARIABLE:
    if (node->symbol->flags & ML_IS_GLOBAL)
      return c_format(writer, "%s()", c_function(writer, node));
    return g_hash_table_lookup(writer->places, node->symbol);
  case ML_CALL: return call(writer, node);
  case ML_TUPLE: return c_object_contents(writer, node);
  case ML_INTEGER: return integer(writer, node->name, type);
  case ML_TRUE: return "true";
  case ML_FALSE: return "false";
  case ML_NOT: return c_format(writer, "!%s", c_atom(writer, c_value(writer, node->a)));
  case ML_AND:
  case ML_OR: return connective(writer, node);
  case ML_APPLY: c_refuse(writer, "it applies a function that is a value");
  default: {
    const char *result = c_declare(writer, type, "value", "{0}");
    c_statement(writer, node, result);
    return result;
  }
  }
}

const char *c_value(CWriter *writer, const MlNode *node) {
  const CType *type = type_of(writer, node);
  const char *text = expression(writer, node, type);
  if (type->shape != C_VOID) return text;
  if (text && node->kind == ML_CALL) c_line(writer, "%s;", text);
  return NULL;
}
