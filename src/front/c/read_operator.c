#include "front/c/reader.h"

// What pointer arithmetic counts in: bytes, for GNU's void and function pointers.
static Node *stride_of(Reader *reader, const Type *pointer) {
  const Type *target = type_target(pointer);
  if (target == reader->types->none || target->layout.kind == LAYOUT_FUNCTION)
    return node_constant(reader, reader->types->size, num(1));
  return read_size(reader, target);
}

// Sets the index and the stride of a NODE_OFFSET or NODE_UPDATE.
static void set_index(Reader *reader, Node *node, Node *index, int sign) {
  Node *stride = stride_of(reader, node->type);
  Type *difference = reader->types->difference;
  node->offset = sign;
  if (stride->kind == NODE_CONSTANT) node->offset *= num_int64(stride->operand.value);
  else
    index = node_arithmetic(reader, IR_MULTIPLY, "*", node_convert(reader, index, difference),
                            node_convert(reader, stride, difference));
  node->opcode = IR_OFFSET;
  node_set_part(node, 1, index);
}

Node *read_offset(Reader *reader, Node *left, Node *right, int sign) {
  bool is_reversed = type_is(right->type, SCALAR_POINTER);
  Node *pointer = is_reversed ? right : left, *index = is_reversed ? left : right;
  Node *node = node_new(reader, NODE_OFFSET, pointer->type, pointer, NULL);
  set_index(reader, node, index, sign);
  node->text = sign < 0 ? "-" : "+";
  return node;
}

static Node *read_update(Reader *reader, Opcode opcode, Type *computation, Node *place,
                         Node *right) {
  Node *node = node_new(reader, NODE_UPDATE, place->type, place, NULL);
  node_mark_written(node, place);
  if (type_is(place->type, SCALAR_POINTER)) {
    set_index(reader, node, right, opcode == IR_ADD ? 1 : -1);
    return node;
  }
  bool is_shift = opcode == IR_SHIFT_LEFT || opcode == IR_SHIFT_RIGHT;
  node_set_part(node, 1, is_shift ? right : node_convert(reader, right, computation));
  node->opcode = opcode;
  node->computation = computation;
  return node;
}

static Node *read_step(Reader *reader, const Syntax *syntax, Node *place) {
  int operation = syntax->operation;
  bool is_up = operation == CXUnaryOperator_PostInc || operation == CXUnaryOperator_PreInc;
  Type *integer = reader->types->integer, *computation = reader_type(reader, syntax->type);
  int bits = place->type->layout.scalar.bits;
  if (bits < integer->layout.scalar.bits) computation = integer;
  Node *node = read_update(reader, is_up ? IR_ADD : IR_SUBTRACT, computation, place,
                           node_constant(reader, integer, num(1)));
  node->is_postfix = operation == CXUnaryOperator_PostInc || operation == CXUnaryOperator_PostDec;
  node->text = is_up ? "++" : "--";
  return node;
}

static bool is_errno(const Node *place) {
  if (place->kind != NODE_DEREFERENCE) return false;
  const Node *call = place->parts[0];
  return call->kind == NODE_CALL && call->parts[0]->kind == NODE_ADDRESS &&
         !g_strcmp0(call->parts[0]->parts[0]->text, "__errno_location");
}

Node *read_unary(Reader *reader, const Syntax *syntax, Node *operand) {
  Type *type = reader_type(reader, syntax->type);
  Scalar scalar = type->layout.scalar;
  switch (syntax->operation) {
  case CXUnaryOperator_AddrOf:
    // The model of errno is brought up to date each time that its address is asked for.
    if (is_errno(operand)) return node_unmodelled(reader, type, "the address of errno");
    read_element_address(operand);
    return node_address(reader, operand, type);
  case CXUnaryOperator_Plus: return operand;
  case CXUnaryOperator_LNot: return node_new(reader, NODE_NOT, type, operand, NULL);
  case CXUnaryOperator_Minus: {
    // Only the float -0 leaves the sign of a zero right.
    Num zero = scalar.kind == SCALAR_FLOAT ? num_power_of_two(scalar.bits - 1) : num(0);
    Node *node =
        node_arithmetic(reader, IR_SUBTRACT, "-", node_constant(reader, type, zero), operand);
    node->is_prefix = true;
    return node;
  }
  case CXUnaryOperator_Not: {
    // Subtracting from all ones neither borrows nor overflows, and is linear.
    Node *ones =
        node_constant(reader, type, scalar_is_signed(scalar) ? num(-1) : scalar_max(scalar));
    Node *node = node_arithmetic(reader, IR_SUBTRACT, "~", ones, operand);
    node->is_prefix = true;
    return node;
  }
  case CXUnaryOperator_PostInc:
  case CXUnaryOperator_PostDec:
  case CXUnaryOperator_PreInc:
  case CXUnaryOperator_PreDec: return read_step(reader, syntax, operand);
  default: return node_unmodelled(reader, type, "a part of a complex number");
  }
}

static const struct {
  const char *text;
  Opcode opcode;
  Relation relation;
  bool is_reversed;
} operators[] = {
    [CXBinaryOperator_Mul] = {"*", .opcode = IR_MULTIPLY},
    [CXBinaryOperator_Div] = {"/", .opcode = IR_DIVIDE},
    [CXBinaryOperator_Rem] = {"%", .opcode = IR_REMAINDER},
    [CXBinaryOperator_Add] = {"+", .opcode = IR_ADD},
    [CXBinaryOperator_Sub] = {"-", .opcode = IR_SUBTRACT},
    [CXBinaryOperator_Shl] = {"<<", .opcode = IR_SHIFT_LEFT},
    [CXBinaryOperator_Shr] = {">>", .opcode = IR_SHIFT_RIGHT},
    [CXBinaryOperator_And] = {"&", .opcode = IR_AND},
    [CXBinaryOperator_Xor] = {"^", .opcode = IR_XOR},
    [CXBinaryOperator_Or] = {"|", .opcode = IR_OR},
    [CXBinaryOperator_LT] = {"<", IR_COMPARE, RELATION_LT, false},
    [CXBinaryOperator_GT] = {">", IR_COMPARE, RELATION_LT, true},
    [CXBinaryOperator_LE] = {"<=", IR_COMPARE, RELATION_LE, false},
    [CXBinaryOperator_GE] = {">=", IR_COMPARE, RELATION_LE, true},
    [CXBinaryOperator_EQ] = {"==", IR_COMPARE, RELATION_EQ, false},
    [CXBinaryOperator_NE] = {"!=", IR_COMPARE, RELATION_NE, false},
};

static Node *read_comparison(Reader *reader, int operation, Node *left, Node *right) {
  Type *integer = reader->types->integer;
  Relation relation = operators[operation].relation;
  bool is_test =
      tree_is_truth(left) && right->kind == NODE_CONSTANT && num_is(right->operand.value, 0);
  if (is_test && relation == RELATION_NE) return left;
  if (is_test && relation == RELATION_EQ) return node_new(reader, NODE_NOT, integer, left, NULL);
  Node *node = node_compare(reader, relation, left, right);
  node->is_reversed = operators[operation].is_reversed;
  node->text = operators[operation].text;
  return node;
}

static Node *read_difference(Reader *reader, Type *type, Node *left, Node *right) {
  Node *bytes = node_arithmetic(reader, IR_DIFFERENCE, "-", left, right);
  Node *stride = stride_of(reader, left->type);
  bytes->type = type;
  if (stride->kind == NODE_CONSTANT && num_is(stride->operand.value, 1)) return bytes;
  return node_arithmetic(reader, IR_DIVIDE, "/", bytes, node_convert(reader, stride, type));
}

static Node *read_unsequenced(Reader *reader, const Syntax *syntax, Type *type, Node *left,
                              Node *right) {
  if (syntax->operation == CXBinaryOperator_Assign) {
    reader->position = left->position;
    return node_assign(reader, left, node_convert(reader, right, left->type));
  }
  Opcode opcode = operators[syntax->operation].opcode;
  if (opcode == IR_COMPARE) return read_comparison(reader, syntax->operation, left, right);
  if (syntax->kind == SYNTAX_UPDATE)
    return read_update(reader, opcode, reader_type(reader, syntax->other_type), left, right);
  int pointers = type_is(left->type, SCALAR_POINTER) + type_is(right->type, SCALAR_POINTER);
  if (pointers == 2) return read_difference(reader, type, left, right);
  if (pointers == 1) return read_offset(reader, left, right, opcode == IR_ADD ? 1 : -1);
  return node_arithmetic(reader, opcode, operators[syntax->operation].text, left, right);
}

Node *read_binary(Reader *reader, const Syntax *syntax, Node *left, Node *right) {
  Type *type = reader_type(reader, syntax->type);
  switch (syntax->operation) {
  case CXBinaryOperator_Comma: return node_sequence(reader, left, right);
  case CXBinaryOperator_LAnd: return node_new(reader, NODE_AND, type, left, right);
  case CXBinaryOperator_LOr: return node_new(reader, NODE_OR, type, left, right);
  default:
    return read_field_width(
        reader, read_unordered_operator(reader, read_unsequenced(reader, syntax, type, left, right),
                                        left, right));
  }
}
