// gcc computes with a bit-field that is wider than int at the field's own width, and Clang at that
// of its declared type. They agree while the numbers fit the field.
#include "front/c/reader.h"

static const Type *gcc_type(const Node *value) {
  return value->gcc_type ? value->gcc_type : value->type;
}

static int width(const Type *type) { return type->layout.scalar.bits; }

// NULL unless gcc computes at a bit-field's type, and Clang at a wider one.
static const Type *field_type(const Node *left, const Node *right) {
  const Type *a = gcc_type(left), *b = right ? gcc_type(right) : a;
  if (!type_is_integer(left->type) || !type_is_integer(a) || !type_is_integer(b)) return NULL;
  const Type *wider =
      width(a) > width(b) || (width(a) == width(b) && type_is(a, SCALAR_UNSIGNED)) ? a : b;
  return width(wider) > 32 && width(wider) != 64 && width(wider) < width(left->type) ? wider : NULL;
}

static Node *require_fit(Reader *reader, Node *value, const Type *field) {
  if (value->gcc_type == field) return value;
  Node *block = node_new(reader, NODE_BLOCK, value->type, NULL, NULL);
  value = reader_save(reader, block, value);
  Node *fits = node_compare(reader, RELATION_EQ, value, node_convert(reader, value, (Type *)field));
  Node *other = node_unmodelled(
      reader, value->type, "a number past the width of a bit-field, where gcc and Clang differ,");
  node_append(reader, block, node_choice(reader, value->type, fits, value, other));
  return block;
}

Node *read_field_width(Reader *reader, Node *node) {
  Node **parts = node->parts;
  if (reader->is_static) return node;
  if (node->kind == NODE_CHOICE) node->gcc_type = field_type(parts[1], parts[2]);
  if (node->kind != NODE_ARITHMETIC && node->kind != NODE_COMPARE) return node;
  bool is_shift = node->opcode == IR_SHIFT_LEFT || node->opcode == IR_SHIFT_RIGHT;
  const Type *field = field_type(parts[0], is_shift ? NULL : parts[1]);
  if (!field) return node;
  // The other operations give the same low bits whatever the high ones of their operands are.
  if (node->kind == NODE_COMPARE || node->opcode == IR_DIVIDE || node->opcode == IR_REMAINDER)
    for (int i = 0; i < 2; i++) node_set_part(node, i, require_fit(reader, parts[i], field));
  if (node->kind == NODE_COMPARE) return node;
  node = require_fit(reader, node, field);
  node->gcc_type = field;
  return node;
}

Node *read_promotion(Reader *reader, Node *value, Type *type) {
  const Type *own = gcc_type(value);
  Node *node = node_convert(reader, value, type);
  if (type_is_integer(type) && type_is_integer(own) && width(own) < width(type))
    node->gcc_type = own;
  return node;
}
