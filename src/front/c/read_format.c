// printf and its kin, with a literal format: they read the strings that the format names, and
// return any number.
#include "front/c/library.h"
#include "front/c/reader.h"

typedef struct {
  char letter;
  bool is_wide;
  int stars;          // arguments taken for the width and the precision
  bool has_precision; // which is in the last of these arguments if `precision` is negative
  int64_t precision;
} Conversion;

// Reads what follows a '%'.
static Conversion parse_conversion(const char **format) {
  Conversion conversion = {0};
  const char *next = *format + strspn(*format, "-+ #'0123456789");
  if (*next == '*') next++, conversion.stars++;
  if (*next == '.') {
    conversion.has_precision = true;
    conversion.precision = *++next == '*' ? -1 : MIN(g_ascii_strtoll(next, NULL, 10), INT32_MAX);
    if (*next == '*') next++, conversion.stars++;
    else next += strspn(next, "0123456789");
  }
  conversion.is_wide = *next == 'l';
  next += strspn(next, "hlLqjzt");
  conversion.letter = *next;
  *format = next + (*next != '\0');
  return conversion;
}

static bool is_standard_stream(const Linker *linker, const Node *node) {
  if (node->kind != NODE_LOAD || node->parts[0]->kind != NODE_OBJECT) return false;
  const char *name = node->parts[0]->text;
  return (!strcmp(name, "stdout") || !strcmp(name, "stderr")) &&
         !link_is_defined(link_find(linker, name));
}

static Node *call_model(Reader *reader, const char *name, Node **arguments, int count) {
  return read_direct_call(reader, library_find(reader->linker, name), reader->types->none,
                          &(Nodes){arguments, count, count});
}

// Adds to `reads` what the format does with `values`, and has `block` save those that it needs.
static bool read_conversions(Reader *reader, const char *format, Nodes values, Node *block,
                             Node *reads) {
  int next = 0, evaluated = 0;
  while ((format = strchr(format, '%'))) {
    format++;
    Conversion conversion = parse_conversion(&format);
    if (conversion.letter == '%') continue;
    next += conversion.stars + 1;
    if (!conversion.letter || !strchr("diouxXcpsaAeEfFgG", conversion.letter) ||
        next > values.count)
      return false;
    Node *string = values.items[next - 1];
    if (conversion.letter != 's' || tree_string(reader->arena, reader->linker, string)) continue;
    if (conversion.is_wide || !type_is(string->type, SCALAR_POINTER)) return false;
    while (evaluated < next - 1 - (conversion.precision < 0))
      node_append(reader, block, values.items[evaluated++]);
    Node *limit = conversion.precision < 0
                      ? reader_save(reader, block, values.items[next - 2])
                      : node_constant(reader, reader->types->integer, num(conversion.precision));
    Node *arguments[] = {reader_save(reader, block, string), limit};
    evaluated = next;
    node_append(reader, reads,
                conversion.has_precision
                    ? call_model(reader, "__model_print_prefix", arguments, 2)
                    : call_model(reader, "__model_print_string", arguments, 1));
  }
  while (evaluated < values.count) node_append(reader, block, values.items[evaluated++]);
  return true;
}

Node *read_print(Reader *reader, const char *name, Type *type, const Nodes *arguments) {
  static const struct {
    const char *name, *format; // NULL if it is an argument
    int stream;                // which argument it is, or -1
  } functions[] = {{"printf", NULL, -1}, {"fprintf", NULL, 0},  {"puts", "%s", -1},
                   {"fputs", "%s", 1},   {"putchar", "%c", -1}, {"fputc", "%c", 1},
                   {"putc", "%c", 1},    {"fflush", "", 0}};
  size_t which = 0;
  while (which < G_N_ELEMENTS(functions) && strcmp(functions[which].name, name) != 0) which++;
  if (which == G_N_ELEMENTS(functions)) return NULL;

  Nodes values = *arguments;
  vec_unshare(reader->arena, &values);
  int stream = functions[which].stream;
  if (stream >= 0) {
    if (stream >= values.count || !is_standard_stream(reader->linker, values.items[stream]))
      return NULL;
    vec_remove(&values, stream);
  }
  const char *format = functions[which].format;
  if (!format && values.count) {
    format = tree_string(reader->arena, reader->linker, values.items[0]);
    vec_remove(&values, 0);
  }
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL);
  Node *reads = node_new(reader, NODE_BLOCK, reader->types->none, NULL, NULL);
  if (!format || !read_conversions(reader, format, values, block, reads))
    return node_unmodelled(reader, type, arena_format(reader->arena, "%s with this format", name));
  node_append(reader, block, reads);
  Node *result = node_new(reader, NODE_BUILTIN, reader->types->integer, NULL, NULL);
  result->builtin = BUILTIN_ANY_INT;
  node_append(reader, block, node_convert(reader, result, type));
  block->has_effects = true;
  return block;
}
