#include "front/c/reader.h"

static void read_statement(Reader *reader, Node *block, Statement statement);

static Node *new_statement(Reader *reader, NodeKind kind, Node *part) {
  Node *node = node_new(reader, kind, reader->types->none, part, NULL);
  node->scope = reader->scope;
  return node;
}

static Label *new_label(Reader *reader) { return arena_one(reader->arena, Label); }

static Label *named_label(Reader *reader, Declaration declaration) {
  Label *label = g_hash_table_lookup(reader->known, declaration);
  if (!label) g_hash_table_insert(reader->known, (void *)declaration, label = new_label(reader));
  return label;
}

static Node *place_label(Reader *reader, Label *label) {
  Node *node = new_statement(reader, NODE_LABEL, NULL);
  node->label = label;
  label->scope = reader->scope;
  label->position = reader->position;
  return node;
}

static Node *new_goto(Reader *reader, Label *label) {
  Node *node = new_statement(reader, NODE_GOTO, NULL);
  node->label = label;
  return node;
}

// The evaluation that a declaration does for its type alone.
static Type *read_declared_type(Reader *reader, Node *block, QualifiedType source) {
  Type *type = reader_type(reader, source);
  Statement operand = syntax_lost_operand(source);
  if (operand) node_append(reader, block, read_expression(reader, operand));
  read_bounds(reader, block, type);
  return type;
}

static void read_cleanup(Reader *reader, Variable *variable, Declaration function) {
  Scope *scope = reader_push_scope(reader, false);
  Symbol *symbol = link_resolve(reader->linker, reader->unit, function);
  Node *address = node_address(reader, node_variable(reader, variable),
                               type_pointer_to(reader->types, variable->type));
  scope->cleanup = read_direct_call(reader, symbol, reader->types->none, &(Nodes){&address, 1, 1});
}

static void read_variable(Reader *reader, Node *block, Declaration declaration, Type *type) {
  Declared declared = syntax_declared(declaration);
  Scope *home = reader->scope->block;
  bool is_variable_array = type->has_bound && type->layout.kind == LAYOUT_ARRAY;
  Variable *variable =
      reader_add_variable(reader, is_variable_array ? NULL : home, declared.name, type);
  variable->is_in_memory |= declared.is_volatile;
  variable->may_be_skipped = reader->gotos > home->earlier_gotos;
  variable->may_be_redeclared = reader->labels > home->earlier_labels;
  g_hash_table_insert(reader->known, (void *)declaration, variable);

  Node *node =
      new_statement(reader, NODE_DECLARE, is_variable_array ? read_size(reader, type) : NULL);
  node->variable = variable;
  Statement initializer = unit_initializer(reader->unit, declaration);
  if (initializer) {
    variable->is_constant = declared.is_const && !is_variable_array;
    Scope *outer = reader_open_temporaries(reader);
    variable->is_being_initialized = true;
    read_initializer(reader, node, type, initializer);
    variable->is_being_initialized = false;
    node = reader_close_temporaries(reader, outer, node);
  }
  node_append(reader, block, node);
  if (is_variable_array) reader_push_scope(reader, false)->array = variable;
  Declaration cleanup = unit_attributes(reader->unit, declaration).cleanup;
  if (cleanup) read_cleanup(reader, variable, cleanup);
}

static void read_declaration(Reader *reader, Node *block, Declaration declaration) {
  Declared declared = syntax_declared(declaration);
  if (declared.cursor_kind != CXCursor_VarDecl && declared.cursor_kind != CXCursor_TypedefDecl)
    return;
  reader->position = unit_declaration_position(reader->unit, declaration);
  vec_push(reader->arena, &reader->scope->block->declarations, declaration);
  Type *type = read_declared_type(reader, block, declared.type);
  if (declared.cursor_kind == CXCursor_VarDecl &&
      !reader->unit->clang->Cursor_hasVarDeclGlobalStorage(unit_cursor(reader->unit, declaration)))
    read_variable(reader, block, declaration, type);
}

// A statement that another governs is a block, with or without braces.
static Node *read_body(Reader *reader, Statement statement) {
  read_check_governed(reader, statement);
  Node *block = reader_open_block(reader);
  read_statement(reader, block, statement);
  return reader_close_block(reader, block);
}

static Node *read_if(Reader *reader, const Syntax *syntax) {
  Node *block = reader_open_block(reader);
  Node *node = new_statement(reader, NODE_CHOICE, read_full_expression(reader, syntax->parts[0]));
  node_set_part(node, 1, read_body(reader, syntax->parts[1]));
  if (syntax->parts[2]) node_set_part(node, 2, read_body(reader, syntax->parts[2]));
  node_append(reader, block, node);
  return reader_close_block(reader, block);
}

static Node *read_loop(Reader *reader, const Syntax *syntax) {
  Position position = reader->position;
  const struct CommentGroup *comments = reader->loop_comments;
  Node *block = reader_open_block(reader);
  if (syntax->parts[0]) read_statement(reader, block, syntax->parts[0]);
  Label *head = new_label(reader), *next = new_label(reader), *end = new_label(reader);
  Label *outer_break = reader->break_label, *outer_continue = reader->continue_label;
  reader->position = position;
  node_append(reader, block, place_label(reader, head));
  head->is_revisitable = true;
  int outer_point = reader->loop_point;
  reader->loop_point = head->point = read_loop_point(reader, comments);
  Node *repeat = new_goto(reader, head);
  reader->break_label = reader->continue_label = NULL;
  Node *test = syntax->parts[1] ? read_full_expression(reader, syntax->parts[1]) : NULL;
  Node *step = syntax->parts[2] ? read_full_expression(reader, syntax->parts[2]) : NULL;

  Node *round = node_new(reader, NODE_BLOCK, reader->types->none, NULL, NULL);
  reader->break_label = end;
  reader->continue_label = next;
  node_append(reader, round, read_body(reader, syntax->parts[3]));
  reader->break_label = outer_break;
  reader->continue_label = outer_continue;
  reader->loop_point = outer_point;
  node_append(reader, round, place_label(reader, next));
  if (step) node_append(reader, round, step);
  if (syntax->kind == SYNTAX_DO) {
    node_append(reader, round, node_new(reader, NODE_CHOICE, round->type, test, repeat));
  } else {
    node_append(reader, round, repeat);
    if (test) round = node_new(reader, NODE_CHOICE, round->type, test, round);
  }
  node_append(reader, block, round);
  node_append(reader, block, place_label(reader, end));
  return reader_close_block(reader, block);
}

static Node *read_switch(Reader *reader, const Syntax *syntax) {
  Node *block = reader_open_block(reader);
  Node *node = new_statement(reader, NODE_SWITCH, read_full_expression(reader, syntax->parts[0]));
  Node *outer_switch = reader->switch_node;
  Label *outer_break = reader->break_label, *end = new_label(reader);
  node->label = reader->break_label = end;
  reader->switch_node = node;
  node_append(reader, block, node);
  node_append(reader, block, read_body(reader, syntax->parts[1]));
  node_append(reader, block, place_label(reader, end));
  reader->switch_node = outer_switch;
  reader->break_label = outer_break;
  return reader_close_block(reader, block);
}

static Label *read_case(Reader *reader, const Syntax *syntax) {
  Label *label = new_label(reader);
  Node *choice = reader->switch_node;
  if (!syntax->parts[1]) return choice->label = label;
  Node *node = new_statement(reader, NODE_CASE, NULL);
  node->label = label;
  for (int i = 0; i < 2 && syntax->parts[i + 1]; i++)
    node->parts[i] =
        node_convert(reader, read_expression(reader, syntax->parts[i + 1]), choice->parts[0]->type);
  node_append(reader, choice, node);
  return label;
}

// `label` is NULL in a loop's heading, where gcc and Clang disagree on which loop is meant.
static Node *read_jump(Reader *reader, Label *label) {
  if (label) return new_goto(reader, label);
  return node_unmodelled(reader, reader->types->none, "a jump in the heading of a loop");
}

// Compilers put no code after a call of a function that is declared not to return.
static Node *finish_return(Reader *reader, Node *node) {
  Declaration function = reader->cursor.data[0];
  if (!syntax_never_returns(function) && !unit_attributes(reader->unit, function).never_returns)
    return node;
  return node_sequence(
      reader, node_unmodelled(reader, node->type, "a return from a noreturn function"), node);
}

static Node *read_unlabelled(Reader *reader, const Syntax *syntax) {
  switch (syntax->kind) {
  case SYNTAX_BLOCK: return read_block(reader, syntax, reader->types->none);
  case SYNTAX_IF: return read_if(reader, syntax);
  case SYNTAX_FOR:
  case SYNTAX_DO: return read_loop(reader, syntax);
  case SYNTAX_SWITCH: return read_switch(reader, syntax);
  case SYNTAX_BREAK: return read_jump(reader, reader->break_label);
  case SYNTAX_CONTINUE: return read_jump(reader, reader->continue_label);
  case SYNTAX_GOTO:
    reader->gotos++;
    return new_goto(reader, named_label(reader, syntax->declaration));
  case SYNTAX_RETURN: {
    Node *node = new_statement(reader, NODE_RETURN, NULL);
    Scope *outer = reader_open_temporaries(reader);
    if (syntax->parts[0]) node_set_part(node, 0, read_expression(reader, syntax->parts[0]));
    return finish_return(reader, reader_close_temporaries(reader, outer, node));
  }
  default: return node_unmodelled(reader, reader->types->none, syntax->name);
  }
}

// Adds the statement's labels to the block, and moves on to what they label. `*contract` is
// the point where that begins, if it has a contract.
static Syntax read_labels(Reader *reader, Node *block, Statement *statement, int *contract) {
  for (;;) {
    *contract = read_annotations(reader, block, *statement);
    Syntax syntax = read_unwrapped(statement);
    if (syntax.kind != SYNTAX_LABEL && syntax.kind != SYNTAX_CASE) return syntax;
    reader_locate(reader, *statement, &syntax);
    reader->labels += syntax.kind == SYNTAX_LABEL;
    Label *label = syntax.kind == SYNTAX_CASE ? read_case(reader, &syntax)
                                              : named_label(reader, syntax.declaration);
    label->is_revisitable = syntax.kind == SYNTAX_LABEL;
    if (label->is_revisitable) label->point = read_label_point(reader, syntax.declaration);
    node_append(reader, block, place_label(reader, label));
    *statement = syntax.parts[0];
  }
}

static void read_statement(Reader *reader, Node *block, Statement statement) {
  int contract;
  Syntax syntax = read_labels(reader, block, &statement, &contract);
  if (syntax.type) {
    reader->discarded = syntax.kind == SYNTAX_CONVERT ? syntax.parts[0] : statement;
    read_unwrapped(&reader->discarded);
    node_append(reader, block, read_full_expression(reader, statement));
  } else if (syntax.kind == SYNTAX_DECLARATIONS) {
    for (int i = 0; i < syntax.count; i++)
      read_declaration(reader, block, ((const Declaration *)syntax.items)[i]);
  } else if (syntax.kind != SYNTAX_EMPTY) {
    if (syntax.kind != SYNTAX_BLOCK) reader_locate(reader, statement, &syntax);
    if (reader_descend(reader)) node_append(reader, block, read_unlabelled(reader, &syntax));
    reader->depth--;
  }
  read_contract_end(reader, block, contract);
}

// The statements of a compound statement, of which the last may give the block its value.
static void read_items(Reader *reader, Node *block, const Syntax *syntax) {
  const Statement *items = syntax->items;
  int count = syntax->count;
  bool has_value = block->type != reader->types->none;
  while (has_value && syntax_read(items[count - 1]).kind == SYNTAX_EMPTY) count--;
  for (int i = 0; i < count - has_value; i++) read_statement(reader, block, items[i]);
  if (has_value) {
    Statement last = items[count - 1];
    int contract;
    read_labels(reader, block, &last, &contract);
    Node *value = read_expression(reader, last);
    if (!type_is_scalar(block->type)) value = read_temporary(reader, block->type, value);
    else if (contract) value = reader_save(reader, block, value);
    read_contract_end(reader, block, contract);
    node_append(reader, block, value);
  }
  reader_locate(reader, NULL, syntax);
  if (!has_value) read_annotations(reader, block, NULL);
}

Node *read_block(Reader *reader, const Syntax *syntax, Type *type) {
  Node *block = reader_open_block(reader);
  block->type = type;
  read_items(reader, block, syntax);
  return reader_close_block(reader, block);
}

static Tree read_function(Linker *linker, const Symbol *symbol, bool is_for_lowering) {
  Function *function = symbol->function;
  Reader reader;
  reader_init(&reader, linker, symbol, function);
  Tree tree = {.body = reader_open_block(&reader)};
  reader.temporaries = reader.scope;
  reader.cursor = unit_cursor(symbol->unit, symbol->declaration);
  int index = type_is_aggregate(reader.types, type_target(symbol->type));
  Declaration declaration;
  for (int i = 0; (declaration = link_parameter(symbol, i)); i++) {
    Declared declared = syntax_declared(declaration);
    Variable *variable = arena_one(reader.arena, Variable);
    variable->index = index++;
    variable->name = function->registers.items[variable->index].name;
    variable->type = reader_type(&reader, declared.type);
    variable->is_constant = declared.is_const;
    variable->is_in_memory = declared.is_volatile || !type_is_scalar(variable->type);
    g_hash_table_insert(reader.known, (void *)declaration, variable);
    variable->position = function->position;
    vec_push(reader.arena, &tree.parameters, variable);
    vec_push(reader.arena, &reader.scope->declarations, declaration);
  }
  if (symbol->takes_pack) {
    reader.pack = arena_one(reader.arena, Variable);
    *reader.pack = (Variable){.name = "...", .type = reader.types->address, .index = index};
  }
  for (int i = 0; i < tree.parameters.count; i++)
    read_declared_type(&reader, tree.body, syntax_declared(link_parameter(symbol, i)).type);
  Syntax body = syntax_read(syntax_body(symbol->declaration));
  read_items(&reader, tree.body, &body);
  bool is_main = !strcmp(symbol->name, "main") && function->result;
  Node *zero = is_main ? node_constant(&reader, (Type *)function->result, num(0)) : NULL;
  node_append(&reader, tree.body,
              finish_return(&reader, new_statement(&reader, NODE_RETURN, zero)));
  reader_close_block(&reader, tree.body);
  if (!reader.is_too_deep) read_annotations_finish(&reader, symbol, tree.body);
  if (!reader.is_too_deep && is_for_lowering) read_orders(&reader);
  tree.mentions = reader.mentions;
  reader_dispose(&reader);
  return tree;
}

Tree tree_of_function(Linker *linker, const Symbol *symbol) {
  return read_function(linker, symbol, true);
}

Tree tree_for_effects(Linker *linker, const Symbol *symbol) {
  Function function = *symbol->function;
  function.annotations = NULL;
  function.registers.count = function.parameter_count;
  vec_unshare(linker->callees, &function.registers);
  Symbol copy = *symbol;
  copy.function = &function;
  Arena *scratch = linker->scratch;
  linker->scratch = linker->callees;
  Tree tree = read_function(linker, &copy, false);
  linker->scratch = scratch;
  return tree;
}
