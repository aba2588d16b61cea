#include "front/c/reader.h"

void read_bounds(Reader *reader, Node *block, const Type *type) {
  for (; type->has_bound; type = type_target(type)) {
    if (!type->bound || g_hash_table_contains(reader->known, type->bound)) continue;
    Type *none = reader->types->none, *size = reader->types->size;
    Node *length = reader_save(reader, block, read_expression(reader, type->bound));
    // A length of 0 gives an empty array, as the compilers have it.
    Node *test =
        node_compare(reader, RELATION_LT, length, node_constant(reader, length->type, num(0)));
    node_append(reader, block,
                node_new(reader, NODE_CHOICE, none, test,
                         node_unmodelled(reader, none, "an array whose length is negative")));
    g_hash_table_insert(reader->known, (void *)type->bound, node_convert(reader, length, size));
  }
}

Node *read_size(Reader *reader, const Type *type) {
  Type *size = reader->types->size;
  if (!type->has_bound || type->layout.kind != LAYOUT_ARRAY || type->layout.size)
    return node_constant(reader, size, num(type->layout.size));
  Node *length = g_hash_table_lookup(reader->known, type->bound);
  if (!length) return node_unmodelled(reader, size, "an array whose length is not known here");
  return node_arithmetic(reader, IR_MULTIPLY, "*", length, read_size(reader, type_target(type)));
}

static uint32_t character_at(const Syntax *string, int index) {
  uint32_t character = 0;
  memcpy(&character, (const char *)string->items + (size_t)index * string->width, string->width);
  return character;
}

static Operand character_operand(const Syntax *string, int index, const Type *element) {
  Scalar scalar = element->layout.scalar;
  Num value = num_wrap(num(character_at(string, index)), scalar.bits, scalar_is_signed(scalar));
  return (Operand){.kind = OPERAND_CONSTANT, .value = value, .type = scalar};
}

static char *quote(Arena *arena, const Syntax *string) {
  g_autoptr(GString) text = g_string_new(string->width > 1 ? "L\"" : "\"");
  for (int i = 0; i < string->count; i++) {
    uint32_t character = character_at(string, i);
    if (character == '\n') g_string_append(text, "\\n");
    else if (character > 0xFF) g_string_append_printf(text, "\\U%08X", character);
    else if (!g_ascii_isprint(character)) g_string_append_printf(text, "\\%03o", character);
    else {
      if (character == '"' || character == '\\') g_string_append_c(text, '\\');
      g_string_append_c(text, (char)character);
    }
  }
  return arena_string(arena, g_string_append_c(text, '"')->str);
}

// A literal that initializes an array has that array's type, and so is padded or cut to fit.
Node *read_string(Reader *reader, const Syntax *syntax) {
  Linker *linker = reader->linker;
  Type *type = reader_type(reader, syntax->type);
  Node *node = node_new(reader, NODE_OBJECT, type, NULL, NULL);
  node->text = quote(reader->arena, syntax);
  char *key = arena_format(reader->arena, "%p%s", (void *)type, node->text);
  Operand *address = g_hash_table_lookup(linker->strings, key);
  if (!address) {
    address = arena_one(linker->arena, Operand);
    *address =
        link_add_global(linker, arena_string(linker->arena, node->text), node->position, type);
    g_hash_table_insert(linker->strings, arena_string(linker->arena, key), address);
    Global *global = vec_last(&linker->program->globals);
    global->is_constant = true;
    for (int i = 0; i < MIN(syntax->count, type->layout.size / syntax->width); i++)
      if (character_at(syntax, i))
        vec_push(linker->arena, &global->initializers,
                 (Initializer){(int64_t)i * syntax->width, 0,
                               character_operand(syntax, i, type_target(type))});
  }
  node->operand = *address;
  return node;
}

static void add_initial(Reader *reader, Node *declaration, const Member *part, Node *value) {
  Node *node = node_new(reader, NODE_INITIAL, value->type, value, NULL);
  node->offset = part->offset;
  node->shift = part->shift;
  node_append(reader, declaration, node);
}

static void read_part(Reader *reader, Node *declaration, const Member *part, Statement initializer);

static void read_elements(Reader *reader, Node *declaration, const Member *array,
                          const Syntax *list) {
  const Statement *items = list->items;
  Type *element = type_target(array->type);
  declaration->is_zeroed |= list->count * element->layout.size < array->type->layout.size;
  for (int i = 0; i < list->count; i++) {
    int earlier = declaration->list.count;
    Member part = {.type = element, .offset = array->offset + i * element->layout.size};
    read_part(reader, declaration, &part, items[i] == list->parts[0] ? NULL : items[i]);
    // A range of elements shares one expression, which is evaluated once.
    for (int j = earlier; i > 0 && items[i] == items[i - 1] && j < declaration->list.count; j++)
      if (declaration->list.items[j]->has_effects)
        declaration->list.items[j]->parts[0] =
            node_unmodelled(reader, declaration->list.items[j]->type,
                            "a side effect in the initializer of a range");
  }
}

static void read_fields(Reader *reader, Node *declaration, const Member *record,
                        const Syntax *list) {
  const Statement *items = list->items;
  const Members *members = type_members(reader->types, reader->unit, list->type);
  bool is_union = record->type->layout.kind == LAYOUT_UNION;
  declaration->is_zeroed |= is_union || list->count < members->count;
  for (int i = 0; i < MIN(list->count, members->count); i++) {
    const Member *field =
        is_union ? type_member(reader->types, list->declaration) : &members->items[i];
    if (!field) continue;
    Member part = *field;
    part.offset += record->offset;
    read_part(reader, declaration, &part, items[i]);
  }
}

// In a global's initializer, a compound literal or a constant's name stands for its own list.
static Statement static_source(const Reader *reader, const Syntax *syntax) {
  if (!reader->is_static || syntax->kind != SYNTAX_LOAD) return NULL;
  Statement operand = syntax->parts[0];
  Syntax place = read_unwrapped(&operand);
  if (place.kind == SYNTAX_NAME) return unit_initializer(reader->unit, place.declaration);
  return place.kind == SYNTAX_COMPOUND_LITERAL ? place.parts[0] : NULL;
}

static void read_present_part(Reader *reader, Node *declaration, const Member *part,
                              Statement initializer, const Syntax *syntax) {
  Type *type = part->type;
  // The initializer of a flexible array member has a size, and its field has none.
  int64_t size = reader_type(reader, syntax->type)->layout.size;
  if (type->layout.kind == LAYOUT_ARRAY)
    declaration->offset = MAX(declaration->offset, part->offset + size);
  Statement source = static_source(reader, syntax);
  if (source) {
    read_part(reader, declaration, part, source);
  } else if (syntax->kind == SYNTAX_STRING && reader->is_static) {
    for (int i = 0; i < MIN(syntax->count, size / syntax->width); i++) {
      Member element = {.offset = part->offset + (int64_t)i * syntax->width};
      add_initial(reader, declaration, &element,
                  node_constant(reader, type_target(type),
                                character_operand(syntax, i, type_target(type)).value));
    }
  } else if (syntax->kind != SYNTAX_LIST || type->unmodelled) {
    Node *value = read_expression(reader, initializer);
    add_initial(reader, declaration, part,
                type_is_scalar(type) ? node_convert(reader, value, type) : value);
  } else {
    // Braces may enclose a scalar, or the string that fills an array.
    Statement first = syntax->count ? *(const Statement *)syntax->items : NULL;
    if (type_is_scalar(type) ||
        (first && type->layout.kind == LAYOUT_ARRAY && type_is_integer(type_target(type)) &&
         read_unwrapped(&first).kind == SYNTAX_STRING))
      read_part(reader, declaration, part, first);
    else if (type->layout.kind == LAYOUT_ARRAY) read_elements(reader, declaration, part, syntax);
    else read_fields(reader, declaration, part, syntax);
  }
}

static void read_part(Reader *reader, Node *declaration, const Member *part,
                      Statement initializer) {
  Syntax syntax = initializer ? read_unwrapped(&initializer) : (Syntax){.kind = SYNTAX_ZERO};
  while (syntax.kind == SYNTAX_CONSTANT && syntax.parts[0]) {
    initializer = syntax.parts[0];
    syntax = read_unwrapped(&initializer);
  }
  if (reader_descend(reader)) {
    if (syntax.kind != SYNTAX_ZERO)
      read_present_part(reader, declaration, part, initializer, &syntax);
    else declaration->is_zeroed = true;
  }
  reader->depth--;
}

void read_initializer(Reader *reader, Node *declaration, Type *type, Statement initializer) {
  read_part(reader, declaration, &(Member){.type = type}, initializer);
}

static Node *new_literal(Reader *reader, Scope *scope, Type *type) {
  Node *node = node_new(reader, NODE_LITERAL, type, NULL, NULL);
  node->variable = reader_add_variable(reader, scope, NULL, type);
  node->variable->is_in_memory = true;
  return node;
}

Node *read_compound_literal(Reader *reader, const Syntax *syntax) {
  Linker *linker = reader->linker;
  Type *type = reader_type(reader, syntax->type);
  if (reader->is_static) {
    Symbol *symbol = arena_one(linker->arena, Symbol);
    *symbol = (Symbol){.name = "(compound literal)",
                       .unit = reader->unit,
                       .strength = STRENGTH_DEFINED,
                       .initializer = syntax->parts[0],
                       .type = type};
    symbol->address = link_add_global(linker, symbol->name, reader->position, type);
    vec_push(linker->arena, &linker->pending, symbol);
    return node_symbol(reader, symbol, type);
  }
  Node *node = new_literal(reader, reader->scope->block, type);
  node->variable->is_constant = syntax->is_const;
  read_initializer(reader, node, type, syntax->parts[0]);
  return node;
}

Node *read_temporary(Reader *reader, Type *type, Node *value) {
  Node *node = new_literal(reader, reader->temporaries, type);
  read_temporary_part(reader, node, 0, value);
  return node;
}

void read_temporary_part(Reader *reader, Node *temporary, int64_t offset, Node *value) {
  add_initial(reader, temporary, &(Member){.offset = offset}, value);
}

Node *tree_of_global(Linker *linker, const Symbol *symbol, Function *function) {
  Reader reader;
  reader_init(&reader, linker, symbol, function);
  reader.is_static = true;
  reader.temporaries = reader_push_scope(&reader, true);
  Node *declaration = node_new(&reader, NODE_DECLARE, linker->types.none, NULL, NULL);
  read_initializer(&reader, declaration, symbol->type, symbol->initializer);
  reader_dispose(&reader);
  return declaration;
}
