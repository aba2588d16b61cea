#include "front/c/library.h"
#include "front/c/reader.h"

#include <fnmatch.h>

static bool matches(const char *pattern, const char *name) {
  return !fnmatch(pattern, name, FNM_EXTMATCH);
}

static Node *new_call(Reader *reader, Node *callee, Type *type) {
  Node *node = node_new(reader, NODE_CALL, type, callee, NULL);
  node->has_effects = true;
  if (type_is_aggregate(reader->types, type))
    node->variable = reader_add_variable(reader, reader->temporaries, NULL, type);
  return node;
}

// Integers and pointers travel in the same registers, and floats in others.
static bool abi_agrees(const Type *passed, const Type *expected) {
  if (!type_is_scalar(passed) || !type_is_scalar(expected))
    return !type_is_scalar(passed) && !type_is_scalar(expected) &&
           passed->layout.size == expected->layout.size;
  return type_is(passed, SCALAR_FLOAT) == type_is(expected, SCALAR_FLOAT);
}

// A call such as `close(door)` or `remove(node)` means a function of a file that was not named.
static bool is_for_another(const Reader *reader, const Type *passed, const Type *expected) {
  if (!type_is(passed, SCALAR_POINTER)) return false;
  const Type *target = type_target(passed);
  bool is_record = type_is_aggregate(reader->types, target) && target->layout.kind != LAYOUT_ARRAY;
  return is_record && (!type_is(expected, SCALAR_POINTER) || type_is_scalar(type_target(expected)));
}

static Node *mismatch(Reader *reader, const Symbol *callee, Type *type) {
  return node_unmodelled(reader, type,
                         arena_format(reader->arena,
                                      "a call that does not match the definition of '%s'",
                                      callee->name));
}

// `source` is given for a function of the user's, which may print its variable arguments.
static Node *call_symbol(Reader *reader, Symbol *callee, Type *type, const Nodes *arguments,
                         const LibraryCall *source) {
  Types *types = reader->types;
  callee = link_callee(reader->linker, callee);
  Node *address = node_address(reader, node_symbol(reader, callee, types->none), types->address);
  const Function *function = callee->function;
  if (address->kind == NODE_UNMODELLED) return node_unmodelled(reader, type, address->text);
  if (!function) return mismatch(reader, callee, type);

  Type *result = function->result ? (Type *)function->result : types->none;
  if (!function->intrinsic && !function->result) result = type_target(callee->type);
  // A function that returns nothing may have been declared implicitly, as returning int.
  if (result == types->none && type_is_scalar(type)) result = type;
  if (type != types->none && !abi_agrees(result, type)) return mismatch(reader, callee, type);

  Node *call = new_call(reader, address, result);
  int index = call->variable && !function->intrinsic ? 1 : 0;
  int named = callee->takes_pack ? function->parameter_count - index - 1 : arguments->count;
  if (named > arguments->count) return mismatch(reader, callee, type);
  const char *format = source && callee->takes_pack && named > 0
                           ? read_constant_string(reader, source, named - 1)
                           : NULL;
  for (int i = 0; i < named + callee->takes_pack; i++) {
    Node *argument = i < named ? arguments->items[i] : read_pack(reader, arguments, named, format);
    if (index < function->parameter_count) {
      const Register *parameter = &function->registers.items[index++];
      Type *expected = (Type *)parameter->layout;
      if (parameter->is_object_address) expected = type_target(expected);
      if (!abi_agrees(argument->type, expected) ||
          (callee->unit->is_library && is_for_another(reader, argument->type, expected)))
        return mismatch(reader, callee, type);
      if (type_is_scalar(expected) &&
          !scalar_equal(expected->layout.scalar, argument->type->layout.scalar))
        argument = node_convert(reader, argument, expected);
    }
    node_append(reader, call, argument);
  }
  if (index < function->parameter_count) return mismatch(reader, callee, type);
  return type_is_scalar(type) || type == types->none ? node_convert(reader, call, type) : call;
}

Node *read_direct_call(Reader *reader, Symbol *callee, Type *type, const Nodes *arguments) {
  return call_symbol(reader, callee, type, arguments, NULL);
}

Node *read_model_call(Reader *reader, const char *name, Type *type, Node **arguments, int count) {
  Symbol *model = library_find(reader->linker, name);
  return read_direct_call(reader, model ? model : link_find(reader->linker, name), type,
                          &(Nodes){arguments, count, count});
}

static enum CXChildVisitResult note_change(CXCursor cursor, CXCursor parent, void *changed) {
  if (cursor.kind != CXCursor_DeclRefExpr) return CXChildVisit_Recurse;
  if (parent.kind != CXCursor_UnexposedExpr || syntax_read(parent.data[1]).kind != SYNTAX_LOAD)
    g_hash_table_add(changed, (void *)syntax_read(cursor.data[1]).declaration);
  return CXChildVisit_Continue;
}

// Whether the variable always holds what its initializer gave it.
static bool keeps_first_value(Reader *reader, Declaration declaration) {
  Declared declared = syntax_declared(declaration);
  const Variable *local = g_hash_table_lookup(reader->known, declaration);
  if (declared.is_volatile || declared.has_attributes || declared.cursor_kind != CXCursor_VarDecl ||
      (local && local->may_be_skipped))
    return false;
  if (!local) return declared.is_const;
  if (!reader->changed) {
    reader->changed = g_hash_table_new(NULL, NULL);
    reader->linker->clang.visitChildren(reader->cursor, note_change, reader->changed);
  }
  return declared.is_const || !g_hash_table_contains(reader->changed, declaration);
}

const char *read_constant_string(Reader *reader, const LibraryCall *call, int index) {
  Statement statement = index < call->arguments.count ? call->written[index] : NULL;
  for (int depth = 0; statement && depth < NESTING_LIMIT; depth++) {
    Syntax syntax = read_unwrapped(&statement);
    const Type *type = reader_type(reader, syntax.type);
    if (syntax.kind == SYNTAX_STRING)
      return syntax.width == 1 && syntax.count < type->layout.size
                 ? arena_format(reader->arena, "%.*s", syntax.count, (const char *)syntax.items)
                 : NULL;
    if (syntax.kind == SYNTAX_NAME) {
      if (!keeps_first_value(reader, syntax.declaration)) return NULL;
      statement = unit_initializer(reader->unit, syntax.declaration);
    } else if (type_is(type, SCALAR_POINTER) &&
               (syntax.kind == SYNTAX_LOAD || syntax.kind == SYNTAX_DECAY ||
                syntax.kind == SYNTAX_CONVERT)) {
      statement = syntax.parts[0];
    } else {
      return NULL;
    }
  }
  return NULL;
}

// NULL unless the arguments are as many as `types`, and all scalars.
static Node *new_builtin(Reader *reader, Builtin builtin, Type *type, const Nodes *arguments,
                         int count, Type *const *types) {
  if (arguments->count != count) return NULL;
  Node *node = node_new(reader, NODE_BUILTIN, type, NULL, NULL);
  node->builtin = builtin;
  node->has_effects = true;
  for (int i = 0; i < count; i++) {
    Node *argument = arguments->items[i];
    if (!type_is_scalar(argument->type)) return NULL;
    bool is_pointer = type_is(argument->type, SCALAR_POINTER);
    bool keeps_type = !types[i] || (is_pointer && types[i] == reader->types->address);
    node_append(reader, node, keeps_type ? argument : node_convert(reader, argument, types[i]));
  }
  return node;
}

// The functions that are a few instructions, and so gain from the constants at their call.
static Node *read_inline(Reader *reader, const LibraryCall *call) {
  const char *name = call->name;
  const Nodes *arguments = &call->arguments;
  Type *address = reader->types->address, *size = reader->types->size;
  if (matches("mem@(cpy|move)", name))
    return new_builtin(reader, strcmp(name, "memcpy") != 0 ? BUILTIN_MOVE : BUILTIN_COPY, address,
                       arguments, 3, (Type *[]){address, address, size});
  if (!strcmp(name, "memset") || !strcmp(name, "__model_any_bytes"))
    return new_builtin(reader, *name == 'm' ? BUILTIN_FILL : BUILTIN_ANY_BYTES, address, arguments,
                       3, (Type *[]){address, reader->types->byte, size});
  if (!strcmp(name, "alloca"))
    return new_builtin(reader, BUILTIN_ALLOCATE, address, arguments, 1, (Type *[]){size});
  Node *node = read_stream_release(reader, call);
  if (!node) node = read_print(reader, call);
  if (!node) node = read_scan(reader, call);
  if (!node) node = read_list_operation(reader, call);
  return node ? node : read_atomic_call(reader, call);
}

// The built-in functions that do not evaluate their arguments.
static Node *read_compile_time(Reader *reader, const char *name, Statement call, Type *type) {
  Num bits;
  if (matches("__builtin_@(inf|huge_val|nan)?(f|l)", name) &&
      unit_evaluate(reader->unit, call, &bits))
    return node_convert(reader, node_constant(reader, reader->types->real, bits), type);
  if (!matches("__builtin_@(constant_p|classify_type)", name)) return NULL;
  return node_constant(
      reader, type, unit_evaluate(reader->unit, call, &bits) ? num_wrap(bits, 32, true) : num(0));
}

// `name` has lost its prefix.
static Node *read_builtin(Reader *reader, const char *name, Type *type, const Nodes *arguments) {
  Linker *linker = reader->linker;
  if (matches("@(expect|expect_with_probability|assume_aligned)", name)) {
    Node *value = arguments->items[0];
    for (int i = 1; i < arguments->count; i++)
      if (arguments->items[i]->has_effects)
        value = node_sequence(reader, arguments->items[i], value);
    return value;
  }
  if (!strcmp(name, "prefetch")) return node_convert(reader, arguments->items[0], type);
  if (matches("?(s|u)@(add|sub|mul)?(l|ll)_overflow", name)) {
    Node *node = new_builtin(reader, BUILTIN_OVERFLOW, type, arguments, 3, (Type *[3]){0});
    if (node)
      node->opcode = strstr(name, "add") ? IR_ADD : strstr(name, "mul") ? IR_MULTIPLY : IR_SUBTRACT;
    return node;
  }
  Symbol *model = library_find(linker, arena_format(reader->arena, "__model_%s", name));
  return model ? read_direct_call(reader, model, type, arguments) : NULL;
}

// A call of a function that the user has not defined.
static Node *read_library_call(Reader *reader, const Syntax *callee, Symbol *symbol,
                               const LibraryCall *call) {
  Type *type = call->type;
  const Nodes *arguments = &call->arguments;
  Linker *linker = reader->linker;
  const char *name = symbol->name, *plain = call->name;
  bool is_builtin = plain != name;
  if (reader->unit->is_library && !strcmp(name, "__model_unmodelled"))
    return node_unmodelled(reader, type, read_constant_string(reader, call, 0));
  Node *node = read_inline(reader, call);
  if (!node && is_builtin) node = read_builtin(reader, plain, type, arguments);
  if (node) return node;
  if (is_builtin && !library_is_intrinsic(name)) {
    Symbol *target = library_is_intrinsic(plain)
                         ? link_declare(linker, reader->unit, plain, callee->declaration)
                         : library_find(linker, plain);
    if (target) return read_direct_call(reader, target, type, arguments);
  } else if (!library_breaks_control_flow(name) && !matches("__@(sync|atomic)_*", name))
    return call_symbol(reader, symbol, type, arguments, library_find(linker, name) ? NULL : call);
  return node_unmodelled(reader, type, name);
}

static Node *read_named_call(Reader *reader, const Syntax *callee, Symbol *symbol,
                             LibraryCall call) {
  if (link_is_defined(symbol))
    return call_symbol(reader, symbol, call.type, &call.arguments, &call);
  if (g_str_has_prefix(call.name, "__builtin_")) call.name += strlen("__builtin_");
  Room room = read_room_before(reader, &call);
  return read_room_after(reader, &room, read_library_call(reader, callee, symbol, &call));
}

Node *read_call(Reader *reader, Statement call, const Syntax *syntax) {
  Type *type = reader_type(reader, syntax->type);
  bool is_discarded = call == reader->discarded;
  Statement target = syntax->parts[0];
  Syntax callee = read_unwrapped(&target);
  if (callee.kind == SYNTAX_DECAY) {
    target = callee.parts[0];
    callee = read_unwrapped(&target);
  }
  Symbol *symbol = NULL;
  Node *pointer = NULL;
  if (callee.kind == SYNTAX_NAME) {
    symbol = link_resolve(reader->linker, reader->unit, callee.declaration);
    reader_locate(reader, target, &callee);
    Node *constant = read_compile_time(reader, symbol->name, call, type);
    if (constant) return constant;
  } else {
    pointer = read_expression(reader, syntax->parts[0]);
  }

  Position position = pointer ? pointer->position : reader->position;
  Nodes arguments = {0};
  for (int i = 0; i < syntax->count; i++)
    vec_push(reader->arena, &arguments,
             read_expression(reader, ((const Statement *)syntax->items)[i]));
  reader->position = position;
  Nodes operands = arguments;
  if (pointer) {
    operands = (Nodes){0};
    vec_push(reader->arena, &operands, pointer);
    vec_each (argument, &arguments) vec_push(reader->arena, &operands, *argument);
  }
  Node *node = read_allocator_call(reader, symbol, pointer, type, &arguments);
  if (!node && pointer) {
    node = new_call(reader, pointer, type);
    vec_each (argument, &arguments) node_append(reader, node, *argument);
  } else if (!node) {
    node =
        read_named_call(reader, &callee, symbol,
                        (LibraryCall){symbol->name, type, arguments, syntax->items, is_discarded});
  }
  return read_unordered(reader, node, &operands);
}
