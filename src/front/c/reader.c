#include "front/c/reader.h"

void reader_init(Reader *reader, Linker *linker, const Symbol *symbol, Function *function) {
  *reader = (Reader){.linker = linker,
                     .types = &linker->types,
                     .unit = symbol->unit,
                     .arena = linker->scratch,
                     .function = function,
                     .position = function->position,
                     .known = g_hash_table_new(NULL, NULL)};
}

void reader_dispose(Reader *reader) {
  g_hash_table_unref(reader->known);
  if (reader->changed) g_hash_table_unref(reader->changed);
  if (reader->is_too_deep)
    link_error(reader->linker, reader->position,
               "statements or expressions are nested more than %d deep", NESTING_LIMIT);
  else if (reader->types->is_too_deep)
    link_error(reader->linker, reader->function->position, "a type is nested more than %d deep",
               TYPE_DEPTH_LIMIT);
}

bool reader_descend(Reader *reader) {
  reader->is_too_deep |= ++reader->depth > NESTING_LIMIT;
  return !reader->is_too_deep;
}

void reader_locate(Reader *reader, Statement statement, const Syntax *syntax) {
  if (reader->is_too_deep) return;
  Position position = unit_syntax_position(reader->unit, statement, syntax);
  if (position.file) reader->position = position;
}

Type *reader_type(Reader *reader, QualifiedType type) {
  return type_import(reader->types, reader->unit, type);
}

static void inherit_effects(Node *node, const Node *part) {
  if (!part) return;
  node->writes |= part->writes;
  node->has_effects |= part->has_effects;
}

void node_set_part(Node *node, int index, Node *part) {
  node->parts[index] = part;
  inherit_effects(node, part);
}

void node_append(Reader *reader, Node *node, Node *item) {
  vec_push(reader->arena, &node->list, item);
  inherit_effects(node, item);
}

Node *node_new(Reader *reader, NodeKind kind, Type *type, Node *first, Node *second) {
  Node *node = arena_one(reader->arena, Node);
  node->kind = kind;
  node->type = type;
  node->position = reader->position;
  node_set_part(node, 0, first);
  node_set_part(node, 1, second);
  return node;
}

Node *node_constant(Reader *reader, Type *type, Num value) {
  Node *node = node_new(reader, NODE_CONSTANT, type, NULL, NULL);
  node->operand = (Operand){.kind = OPERAND_CONSTANT, .value = value, .type = type->layout.scalar};
  return node;
}

Node *node_size(Reader *reader, int64_t value) {
  return node_constant(reader, reader->types->size, num(value));
}

Node *node_unmodelled(Reader *reader, Type *type, const char *what) {
  Node *node = node_new(reader, NODE_UNMODELLED, type, NULL, NULL);
  node->text = what;
  node->has_effects = true;
  return node;
}

Node *node_convert(Reader *reader, Node *value, Type *type) {
  if (value->type == type) return value;
  if (type != reader->types->none && !(type_is_scalar(type) && type_is_scalar(value->type)))
    return node_unmodelled(reader, type,
                           value->type->unmodelled
                               ? value->type->unmodelled
                               : "a value of a type that does not match its use");
  // A truth value can be made at any integer type that holds 1.
  if (tree_is_truth(value) && type_is_integer(type) && type->layout.scalar.bits > 1) {
    value->type = type;
    return value;
  }
  Node *node = node_new(reader, NODE_CONVERT, type, value, NULL);
  node->position = value->position;
  return node;
}

Node *node_arithmetic(Reader *reader, Opcode opcode, const char *text, Node *left, Node *right) {
  Node *node = node_new(reader, NODE_ARITHMETIC, left->type, left, right);
  node->opcode = opcode;
  node->text = text;
  return node;
}

Node *node_compare(Reader *reader, Relation relation, Node *left, Node *right) {
  Node *node = node_new(reader, NODE_COMPARE, reader->types->integer, left,
                        node_convert(reader, right, left->type));
  node->relation = relation;
  node->text = (const char *[]){"==", "!=", "<", "<="}[relation];
  return node;
}

Node *node_choice(Reader *reader, Type *type, Node *condition, Node *then, Node *otherwise) {
  Node *node = node_new(reader, NODE_CHOICE, type, condition, node_convert(reader, then, type));
  if (otherwise) node_set_part(node, 2, node_convert(reader, otherwise, type));
  return node;
}

Node *node_dereference(Reader *reader, Node *pointer) {
  read_subscript(reader, pointer);
  return node_new(reader, NODE_DEREFERENCE, type_target(pointer->type), pointer, NULL);
}

Node *node_sequence(Reader *reader, Node *first, Node *second) {
  Node *node = node_new(reader, NODE_BLOCK, second->type, NULL, NULL);
  node_append(reader, node, first);
  node_append(reader, node, second);
  return node;
}

Node *node_variable(Reader *reader, Variable *variable) {
  Node *node = node_new(reader, NODE_VARIABLE, variable->type, NULL, NULL);
  node->variable = variable;
  node->text = variable->name;
  return node;
}

Node *node_load(Reader *reader, Node *place) {
  if (place->is_volatile && !type_is_scalar(place->type))
    return node_unmodelled(reader, place->type, "a copy of a volatile struct or union");
  Node *node = node_new(reader, NODE_LOAD, place->type, place, NULL);
  node->position = place->position;
  return node;
}

// The variable that the place is, or is a member of; or NULL.
static Variable *whole_variable(const Node *place) {
  while (place->kind == NODE_MEMBER) place = place->parts[0];
  return place->kind == NODE_VARIABLE ? place->variable : NULL;
}

Node *node_address(Reader *reader, Node *place, Type *type) {
  if (place->kind == NODE_VARIABLE) place->variable->is_in_memory = true;
  if (whole_variable(place)) whole_variable(place)->is_exposed = true;
  if (place->kind == NODE_UNMODELLED) return node_unmodelled(reader, type, place->text);
  Node *node = node_new(reader, NODE_ADDRESS, type, place, NULL);
  node->position = place->position;
  return node;
}

void node_mark_written(Node *node, const Node *place) {
  node->has_effects = true;
  if (whole_variable(place)) whole_variable(place)->is_assigned = true;
  if (place->kind == NODE_VARIABLE) node->writes |= UINT64_C(1) << place->variable->index % 64;
}

Node *node_assign(Reader *reader, Node *place, Node *value) {
  Node *node = node_new(reader, NODE_ASSIGN, place->type, place, value);
  node_mark_written(node, place);
  return node;
}

Node *node_symbol(Reader *reader, Symbol *symbol, Type *type) {
  if (symbol->strength == STRENGTH_DECLARED && symbol->is_weak)
    return node_unmodelled(reader, type,
                           arena_format(reader->arena, "the weak symbol '%s'", symbol->name));
  Node *node = node_new(reader, NODE_OBJECT, type, NULL, NULL);
  node->operand = link_use(reader->linker, symbol);
  node->symbol = symbol;
  node->text = symbol->name;
  if (symbol->strength == STRENGTH_DECLARED && !symbol->function && !symbol->type->layout.size)
    return node_unmodelled(
        reader, type, arena_format(reader->arena, "'%s', whose size is not known", symbol->name));
  return node;
}

Node *node_standard_stream(Reader *reader, const char *name, Type *type) {
  Node *node = node_new(reader, NODE_BUILTIN, type, NULL, NULL);
  node->builtin = BUILTIN_STREAM;
  node->text = name;
  return node;
}

Variable *reader_add_variable(Reader *reader, Scope *scope, const char *name, Type *type) {
  Variable *variable = arena_one(reader->arena, Variable);
  variable->name = name ? arena_string(reader->linker->arena, name) : NULL;
  variable->type = type;
  variable->position = reader->position;
  variable->is_in_memory = !type_is_scalar(type);
  variable->index = reader->function->registers.count;
  vec_push(reader->linker->arena, &reader->function->registers,
           (Register){variable->name, &type->layout, false});
  if (scope) vec_push(reader->arena, &scope->variables, variable);
  return variable;
}

Node *reader_save(Reader *reader, Node *block, Node *value) {
  if (value->kind == NODE_CONSTANT) return value;
  Node *place = node_variable(reader, reader_add_variable(reader, NULL, NULL, value->type));
  place->text = tree_text(reader->arena, value);
  node_append(reader, block, node_assign(reader, place, value));
  return node_load(reader, place);
}

Scope *reader_push_scope(Reader *reader, bool is_block) {
  Scope *scope = arena_one(reader->arena, Scope), *parent = reader->scope;
  scope->parent = parent;
  scope->block = is_block || !parent ? scope : parent->block;
  scope->depth = parent ? parent->depth + 1 : 0;
  scope->earlier_gotos = reader->gotos;
  scope->earlier_labels = reader->labels;
  return reader->scope = scope;
}

Node *reader_open_block(Reader *reader) {
  Node *block = node_new(reader, NODE_BLOCK, reader->types->none, NULL, NULL);
  block->scope = reader_push_scope(reader, true);
  return block;
}

Node *reader_close_block(Reader *reader, Node *block) {
  block->inner = reader->scope;
  block->position = reader->position;
  reader->scope = block->scope->parent;
  return block;
}

Scope *reader_open_temporaries(Reader *reader) {
  Scope *outer = reader->temporaries;
  reader->temporaries = reader_push_scope(reader, false);
  return outer;
}

Node *reader_close_temporaries(Reader *reader, Scope *outer, Node *node) {
  Scope *scope = reader->temporaries;
  reader->temporaries = outer;
  reader->scope = scope->parent;
  if (!scope->variables.count) return node;
  Node *block = node_new(reader, NODE_BLOCK, node->type, NULL, NULL);
  block->scope = block->inner = scope;
  node_append(reader, block, node);
  return block;
}
