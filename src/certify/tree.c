#include "certify/tree.h"

#include <assert.h>

// Coq's parser recurses on nesting, so a long list is defined in pieces.
enum { LONGEST_PIECE = 200, MOST_DIGITS = 100000 };

json_t *tree_number(Num value) {
  if (num_fits_int64(value)) return json_integer(num_int64(value));
  Arena *arena = arena_new();
  json_t *digits = json_string(num_text(arena, value));
  arena_free(arena);
  return digits;
}

json_t *tree_make(const char *constructor, const char *format, ...) {
  json_t *tree = json_pack("[s]", constructor);
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    assert(strchr("inbt", *format));
    json_t *argument = *format == 'i'   ? json_integer(va_arg(arguments, int))
                       : *format == 'n' ? tree_number(va_arg(arguments, Num))
                       : *format == 'b' ? json_string(va_arg(arguments, int) ? "true" : "false")
                                        : va_arg(arguments, json_t *);
    assert(argument);
    json_array_append_new(tree, argument);
  }
  va_end(arguments);
  return tree;
}

static bool is_numeral(const char *text) {
  if (!text) return false;
  text += *text == '-';
  size_t digits = strspn(text, "0123456789");
  return digits > 0 && digits <= MOST_DIGITS && !text[digits];
}

bool tree_read_number(const json_t *tree, Num *value) {
  *value = num(json_integer_value(tree));
  if (!is_numeral(json_string_value(tree))) return json_is_integer(tree);
  mpz_t large;
  mpz_init_set_str(large, json_string_value(tree), 10);
  *value = num_from_mpz(large);
  mpz_clear(large);
  return true;
}

const char *tree_constructor(const json_t *tree) {
  const char *name = json_string_value(json_is_array(tree) ? json_array_get(tree, 0) : tree);
  return name && !is_numeral(name) ? name : "";
}

size_t tree_index(const json_t *number) {
  Num value;
  bool fits = tree_read_number(number, &value) && num_fits_int64(value);
  return fits ? (size_t)num_int64(value) : SIZE_MAX;
}

const char *tree_label(const json_t *labels, const json_t *number) {
  return json_string_value(json_array_get(labels, tree_index(number)));
}

// Equal parts of a tree are one node. Coq takes far longer to read a term than to check it, so
// a part that is used twice is read once.
typedef struct Node {
  const char *head; // a numeral or a constructor; NULL for a list
  VEC(struct Node *) parts;
  int number, uses;
  bool is_defined;
} Node;

typedef struct {
  Arena *arena;
  GString *script;
  const char *name, *constructors, *error;
  GHashTable *nodes; // by their heads and the numbers of their parts
  int count;
} Printer;

static const char *head_of(Printer *printer, const json_t *tree) {
  if (json_is_integer(tree))
    return arena_format(printer->arena, "%" JSON_INTEGER_FORMAT, json_integer_value(tree));
  if (is_numeral(json_string_value(tree))) return json_string_value(tree);
  const char *name = tree_constructor(tree);
  if (!*name && json_is_array(tree)) return NULL;
  g_autofree char *word = g_strconcat(" ", name, " ", NULL);
  if (!*name) printer->error = "it has a value that is no number, list or constructor";
  else if (strchr(name, ' ') || !strstr(printer->constructors, word))
    printer->error = arena_format(printer->arena, "'%.40s' is not one of its constructors", name);
  return name;
}

static Node *intern(Printer *printer, const json_t *tree) {
  Node node = {.head = head_of(printer, tree)};
  g_autoptr(GString) key = g_string_new(node.head ? node.head : "");
  for (size_t i = node.head != NULL; i < json_array_size(tree) && !printer->error; i++) {
    vec_push(printer->arena, &node.parts, intern(printer, json_array_get(tree, i)));
    g_string_append_printf(key, " %d", (*vec_last(&node.parts))->number);
  }
  Node *known = g_hash_table_lookup(printer->nodes, key->str);
  if (known) return known;
  node.number = printer->count++;
  vec_each (part, &node.parts) (*part)->uses++;
  known = arena_copy(printer->arena, &node, sizeof node);
  g_hash_table_insert(printer->nodes, arena_string(printer->arena, key->str), known);
  return known;
}

static void print(Printer *printer, GString *text, Node *node);

static void define(Printer *printer, int number, const GString *body) {
  g_string_append_printf(printer->script, "Definition %s_%d := %s.\n", printer->name, number,
                         body->str);
}

static void print_list(Printer *printer, GString *text, const Node *list) {
  int count = list->parts.count, tail = -1;
  for (int end = count, start;; end = start) {
    start = MAX(0, end - LONGEST_PIECE);
    // A piece of lists alone might have no type that Coq can tell.
    if (start > 0 && !list->parts.items[start]->head) start = 0;
    g_autoptr(GString) piece = g_string_new(NULL);
    GString *target = start ? piece : text;
    for (int i = start; i < end; i++) {
      g_string_append(target, "(cons ");
      print(printer, target, list->parts.items[i]);
      g_string_append_c(target, ' ');
    }
    if (tail < 0) g_string_append(target, "nil");
    else g_string_append_printf(target, "%s_%d", printer->name, tail);
    for (int i = start; i < end; i++) g_string_append_c(target, ')');
    if (!start) return;
    tail = printer->count++;
    define(printer, tail, piece);
  }
}

static void print_application(Printer *printer, GString *text, const Node *node) {
  g_string_append_printf(text, "(%s", node->head);
  vec_each (part, &node->parts) {
    g_string_append_c(text, ' ');
    print(printer, text, *part);
  }
  g_string_append_c(text, ')');
}

static void print(Printer *printer, GString *text, Node *node) {
  if (!node->head) {
    print_list(printer, text, node);
  } else if (node->parts.count == 0) {
    g_string_append_printf(text, *node->head == '-' ? "(%s)" : "%s", node->head);
  } else if (node->uses < 2) {
    print_application(printer, text, node);
  } else {
    if (!node->is_defined) {
      g_autoptr(GString) body = g_string_new(NULL);
      print_application(printer, body, node);
      define(printer, node->number, body);
      node->is_defined = true;
    }
    g_string_append_printf(text, "%s_%d", printer->name, node->number);
  }
}

const char *tree_print(Arena *arena, GString *script, GString *term, const char *prefix,
                       const json_t *tree, const char *constructors) {
  g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
  Printer printer = {arena, script, prefix, constructors, .nodes = nodes};
  Node *root = intern(&printer, tree);
  if (!printer.error) print(&printer, term, root);
  return printer.error;
}
