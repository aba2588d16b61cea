// Numbers and strings.
#include "vc/generator.h"

#include <glib.h>
#include <stdlib.h>

static FoTerm *number(Vc *vc, int value) {
  return fo_integer(vc->logic, arena_format(vc->arena, "%d", value));
}

// Reads what follows a backslash. A line break and the blanks after it stand for nothing: -1.
static int read_escape(const char **at) {
  char first = *(*at)++;
  if (first == '\r' || first == '\n') {
    *at += strspn(*at, "\r\n \t");
    return -1;
  }
  int base = first == 'x' ? 16 : first == 'o' ? 8 : g_ascii_isdigit(first) ? 10 : 0;
  if (!base)
    return first == 'n'   ? '\n'
           : first == 't' ? '\t'
           : first == 'r' ? '\r'
           : first == 'b' ? '\b'
                          : (guchar)first;
  if (base == 10) --*at;
  char digits[4] = {0}, *end;
  strncpy(digits, *at, base == 16 ? 2 : 3);
  int byte = (int)(strtoul(digits, &end, base) & UCHAR_MAX);
  *at += end - digits;
  return byte;
}

static FoTerm *byte_at(Vc *vc, FoTerm *index, const int *bytes, int low, int high) {
  if (high - low <= 1) return number(vc, low < high ? bytes[low] : 0);
  int middle = (low + high) / 2;
  return fo_if(vc->logic, fo_builtin(vc->logic, "<", vc->logic->boolean, index, number(vc, middle)),
               byte_at(vc, index, bytes, low, middle), byte_at(vc, index, bytes, middle, high));
}

static FoTerm *string_term(Vc *vc, const char *quoted) {
  FoLogic *logic = vc->logic;
  Ints bytes = {0};
  for (const char *at = quoted + 1, *end = quoted + strlen(quoted) - 1; at < end;) {
    int byte = *at++ == '\\' ? read_escape(&at) : (guchar)at[-1];
    if (byte >= 0) vec_push(vc->arena, &bytes, byte);
  }
  FoTerm *index = fo_variable(logic, "i", logic->integer);
  FoTerm *map = fo_bind(logic, FO_LAMBDA, fo_terms(logic, index),
                        byte_at(vc, index, bytes.items, 0, bytes.count));
  return fo_call(logic, vc->string, (FoSorts){0}, fo_terms(logic, number(vc, bytes.count), map));
}

// Nothing is known of a floating-point literal, but that it equals itself.
static FoTerm *opaque_literal(Vc *vc, const MlNode *node) {
  vec_each (known, &vc->literals)
    if (strcmp((*known)->text, node->name) == 0 && fo_sort_equal((*known)->sort, node->sort))
      return *known;
  vec_push(vc->arena, &vc->literals, fo_variable(vc->logic, node->name, node->sort));
  return *vec_last(&vc->literals);
}

FoTerm *vc_literal(Vc *vc, const MlNode *node) {
  const MlSymbol *type = ml_type_of(node->sort);
  if (node->kind == ML_INTEGER) {
    FoTerm *value = fo_integer(vc->logic, node->name);
    return type ? fo_call(vc->logic, type->literal, (FoSorts){0}, fo_terms(vc->logic, value))
                : value;
  }
  if (node->kind == ML_STRING) return string_term(vc, node->name);
  if (type) return opaque_literal(vc, node);
  const char *top = node->name + (*node->name == '-'), *slash = strchr(top, '/');
  const char *text = arena_format(vc->arena, "(/ %.*s.0 %s.0)", (int)(slash - top), top, slash + 1);
  return fo_literal(vc->logic, top == node->name ? text : arena_format(vc->arena, "(- %s)", text),
                    vc->logic->real);
}
