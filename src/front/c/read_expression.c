#include "front/c/reader.h"

Syntax read_unwrapped(Statement *statement) {
  Syntax syntax = syntax_read(*statement);
  while (syntax.kind == SYNTAX_WRAPPER) syntax = syntax_read(*statement = syntax.parts[0]);
  return syntax;
}

// NULL unless Clang can evaluate the expression, to an integer of at most 64 bits.
static Node *read_integer_constant(Reader *reader, Statement expression, Type *type) {
  Scalar scalar = type->layout.scalar;
  Num bits;
  if (!type_is_integer(type) || scalar.bits > 64 || !unit_evaluate(reader->unit, expression, &bits))
    return NULL;
  return node_constant(reader, type, num_wrap(bits, scalar.bits, scalar_is_signed(scalar)));
}

static Node *read_literal(Reader *reader, const Syntax *syntax, Type *type) {
  Num high = num_multiply(num_unsigned(syntax->bits[1]), num_power_of_two(64));
  Num value = num_add(high, num_unsigned(syntax->bits[0]));
  Scalar scalar = type->layout.scalar;
  return node_constant(reader, type, num_wrap(value, scalar.bits, scalar_is_signed(scalar)));
}

// Its name, if the syntax names the library's stdin, stdout or stderr.
static const char *standard_stream(Reader *reader, const Syntax *syntax) {
  static const char *const names[] = {"stdin", "stdout", "stderr", NULL};
  if (syntax->kind != SYNTAX_NAME ||
      !g_strv_contains(names, syntax_declared(syntax->declaration).name) ||
      g_hash_table_contains(reader->known, syntax->declaration) ||
      !type_is(reader_type(reader, syntax->type), SCALAR_POINTER))
    return NULL;
  const Symbol *symbol = link_resolve(reader->linker, reader->unit, syntax->declaration);
  return !link_is_defined(symbol) && g_strv_contains(names, symbol->name) ? symbol->name : NULL;
}

static Node *read_name(Reader *reader, const Syntax *syntax, Type *type) {
  Variable *variable = g_hash_table_lookup(reader->known, syntax->declaration);
  if (variable) {
    variable->is_read_early |= variable->is_being_initialized;
    return node_variable(reader, variable);
  }
  if (standard_stream(reader, syntax))
    return node_unmodelled(reader, type, "a change of a standard stream");
  return node_symbol(reader, link_resolve(reader->linker, reader->unit, syntax->declaration), type);
}

static Node *read_member(Reader *reader, const Syntax *syntax, Node *base) {
  const Member *member = type_member(reader->types, syntax->declaration);
  Node *record = syntax->kind == SYNTAX_ARROW ? node_dereference(reader, base) : base;
  if (*member->name == '_' && type_is_stream(record->type))
    return node_unmodelled(reader, member->type, "a member of FILE");
  Node *node = node_new(reader, NODE_MEMBER, member->type, record, NULL);
  node->offset = member->offset;
  node->shift = member->shift;
  node->text = member->name;
  return node;
}

// In a global's initializer, gcc lets a constant's name stand for its value.
static Node *read_load(Reader *reader, const Syntax *syntax) {
  Statement operand = syntax->parts[0];
  Syntax place = read_unwrapped(&operand);
  const char *stream = standard_stream(reader, &place);
  if (stream) {
    reader_locate(reader, operand, &place);
    return node_standard_stream(reader, stream, reader_type(reader, syntax->type));
  }
  if (reader->is_static && place.kind == SYNTAX_NAME) {
    Statement value = unit_initializer(reader->unit, place.declaration);
    if (value) return read_expression(reader, value);
  }
  return node_load(reader, read_expression(reader, operand));
}

static Node *read_conversion(Reader *reader, const Syntax *syntax, Type *type) {
  if (!type->has_bound) {
    Node *value = read_expression(reader, syntax->parts[0]);
    if (!syntax->operation && type_is_integer(type)) return read_promotion(reader, value, type);
    value->gcc_type = NULL;
    return read_stream_conversion(reader, value, type);
  }
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL);
  read_bounds(reader, block, type);
  node_append(reader, block, node_convert(reader, read_expression(reader, syntax->parts[0]), type));
  return block;
}

static Node *read_choice(Reader *reader, const Syntax *syntax, Type *type) {
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL);
  Node *condition = read_expression(reader, syntax->parts[0]);
  if (!syntax->parts[1]) condition = reader_save(reader, block, condition);
  Node *then = syntax->parts[1] ? read_expression(reader, syntax->parts[1]) : condition;
  Node *otherwise = read_expression(reader, syntax->parts[2]);
  reader->position = condition->position;
  Node *node = node_choice(reader, type, condition, then, otherwise);
  node_append(reader, block, node);
  return block->list.count > 1 ? block : node;
}

static Node *read_variable_size(Reader *reader, const Syntax *syntax, Type *type) {
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL);
  const Type *array = reader_type(reader, syntax->other_type);
  if (syntax->parts[0]) node_append(reader, block, read_expression(reader, syntax->parts[0]));
  read_bounds(reader, block, array);
  node_append(reader, block, read_size(reader, array));
  return block;
}

static Node *read_offsetof(Reader *reader, Statement expression, const Syntax *syntax) {
  Type *size = reader->types->size;
  const Type *part = reader_type(reader, syntax->other_type);
  Node *offset = node_constant(reader, size, num(0));
  for (int i = 0; i < syntax->count; i++) {
    Syntax step = syntax_offsetof_step(expression, i);
    const Member *member = step.declaration ? type_member(reader->types, step.declaration) : NULL;
    part = member ? member->type : type_target(part);
    Node *bytes = node_constant(reader, size, num(member ? member->offset : part->layout.size));
    if (!member)
      bytes = node_arithmetic(reader, IR_MULTIPLY, "*",
                              node_convert(reader, read_expression(reader, step.parts[0]), size),
                              bytes);
    offset = i ? node_arithmetic(reader, IR_ADD, "+", offset, bytes) : bytes;
  }
  return offset;
}

static void discard(Reader *reader, Statement expression) {
  read_unwrapped(&expression);
  reader->discarded = expression;
}

// The nodes that start where their first operand does, or that stand at their operator.
static Node *read_compound(Reader *reader, Statement expression, const Syntax *syntax, Type *type) {
  bool is_comma = syntax->kind == SYNTAX_BINARY && syntax->operation == CXBinaryOperator_Comma,
       is_discarded = expression == reader->discarded;
  if (is_comma) discard(reader, syntax->parts[0]);
  Node *first = read_expression(reader, syntax->parts[0]);
  if (is_comma && is_discarded) discard(reader, syntax->parts[1]);
  Node *second = syntax->parts[1] ? read_expression(reader, syntax->parts[1]) : NULL;
  if (reader->is_too_deep) return node_unmodelled(reader, type, "");
  reader_locate(reader, expression, syntax);
  const char *unmodelled = first->type->unmodelled ? first->type->unmodelled
                           : second                ? second->type->unmodelled
                                                   : NULL;
  if (unmodelled) return node_unmodelled(reader, type, unmodelled);
  switch (syntax->kind) {
  case SYNTAX_MEMBER:
  case SYNTAX_ARROW: return read_member(reader, syntax, first);
  case SYNTAX_INDEX:
    return node_dereference(
        reader,
        read_unordered_operator(reader, read_offset(reader, first, second, 1), first, second));
  case SYNTAX_DECAY: return node_address(reader, first, type);
  case SYNTAX_TO_UNION: return read_temporary(reader, type, first);
  case SYNTAX_UNARY:
    return syntax->operation == CXUnaryOperator_Deref ? node_dereference(reader, first)
                                                      : read_unary(reader, syntax, first);
  default: return read_binary(reader, syntax, first, second);
  }
}

static Node *read_by_kind(Reader *reader, Statement expression, const Syntax *syntax, Type *type) {
  switch (syntax->kind) {
  case SYNTAX_LOAD: return read_load(reader, syntax);
  case SYNTAX_CONVERT: return read_conversion(reader, syntax, type);
  case SYNTAX_CHOICE: return read_choice(reader, syntax, type);
  case SYNTAX_CALL: return read_call(reader, expression, syntax);
  case SYNTAX_MEMBER:
  case SYNTAX_ARROW:
  case SYNTAX_INDEX:
  case SYNTAX_DECAY:
  case SYNTAX_TO_UNION:
  case SYNTAX_UNARY:
  case SYNTAX_BINARY:
  case SYNTAX_UPDATE: return read_compound(reader, expression, syntax, type);
  default: reader_locate(reader, expression, syntax);
  }
  switch (syntax->kind) {
  case SYNTAX_LITERAL: return read_literal(reader, syntax, type);
  case SYNTAX_STRING: return read_string(reader, syntax);
  case SYNTAX_NAME: return read_name(reader, syntax, type);
  case SYNTAX_NEXT_ARGUMENT: return read_next_argument(reader, syntax, type);
  case SYNTAX_ATOMIC: return read_atomic(reader, syntax, type);
  case SYNTAX_VARIABLE_SIZE: return read_variable_size(reader, syntax, type);
  case SYNTAX_OFFSETOF: return read_offsetof(reader, expression, syntax);
  case SYNTAX_COMPOUND_LITERAL: return read_compound_literal(reader, syntax);
  case SYNTAX_STATEMENT_VALUE: {
    Syntax block = syntax_read(syntax->parts[0]);
    return read_block(reader, &block, type);
  }
  case SYNTAX_CONSTANT: {
    Node *constant = read_integer_constant(reader, expression, type);
    if (constant) return constant;
    if (syntax->parts[0]) return read_expression(reader, syntax->parts[0]);
    return node_unmodelled(reader, type, "this kind of constant");
  }
  default:
    return node_unmodelled(reader, type, syntax->name ? syntax->name : "this kind of expression");
  }
}

Node *read_expression(Reader *reader, Statement expression) {
  Syntax syntax = read_unwrapped(&expression);
  Type *type = reader_type(reader, syntax.type);
  // Such an initializer has no faults to lose, and may use more than C's constant expressions.
  Node *node = reader->is_static && !type_is(type, SCALAR_UNBOUNDED) && syntax.kind == SYNTAX_LOAD
                   ? read_integer_constant(reader, expression, type)
                   : NULL;
  if (node) return node;
  if (reader_descend(reader) && !type->unmodelled) {
    node = read_by_kind(reader, expression, &syntax, type);
    if (syntax.kind == SYNTAX_UNARY || syntax.kind == SYNTAX_CHOICE)
      node = read_field_width(reader, node);
  } else {
    reader_locate(reader, expression, &syntax);
    node = node_unmodelled(reader, type, type->unmodelled ? type->unmodelled : "");
  }
  reader->depth--;
  if (tree_is_place(node)) node->is_volatile = syntax.is_volatile;
  // A bit-field has a narrower type than Clang gives it, and so has an assignment to one.
  else if (type_is_scalar(type)) node = read_promotion(reader, node, type);
  return node;
}

Node *read_full_expression(Reader *reader, Statement expression) {
  Scope *outer = reader_open_temporaries(reader);
  return reader_close_temporaries(reader, outer, read_expression(reader, expression));
}
