// Atomic operations as plain ones, which they are while a program has one thread.
#include "front/c/reader.h"

#include <fnmatch.h>

// The operands, saved in `block`.
typedef struct {
  Reader *reader;
  Node *block, *pointer;
  Type *type; // of the object
} Operation;

static Node *save(Operation *operation, Node *value) {
  return reader_save(operation->reader, operation->block, value);
}

static Node *load(Operation *operation, Node *pointer) {
  Reader *reader = operation->reader;
  return node_convert(reader, node_load(reader, node_dereference(reader, pointer)),
                      operation->type);
}

static Node *store(Operation *operation, Node *pointer, Node *value) {
  Reader *reader = operation->reader;
  Node *place = node_dereference(reader, pointer);
  return node_assign(reader, place, node_convert(reader, value, place->type));
}

static Node *exchange(Operation *operation, Node *value) {
  Node *old = save(operation, load(operation, operation->pointer));
  node_append(operation->reader, operation->block, store(operation, operation->pointer, value));
  return old;
}

// Stores `desired` if `old` is `expected`, and returns whether it was.
static Node *swap_if(Operation *operation, Node *old, Node *expected, Node *desired,
                     Node *otherwise) {
  Reader *reader = operation->reader;
  Node *is_equal = save(operation, node_compare(reader, RELATION_EQ, old, expected));
  node_append(reader, operation->block,
              node_choice(reader, reader->types->none, is_equal,
                          store(operation, operation->pointer, desired), otherwise));
  return is_equal;
}

// Names such as fetch_add and sub_and_fetch. Integers wrap; only C11's pointers count in elements.
static Node *update(Operation *operation, const char *name, Node *value, bool counts_elements) {
  static const struct {
    const char *word;
    Opcode opcode;
  } kinds[] = {
      {"add", IR_ADD}, {"sub", IR_SUBTRACT}, {"xor", IR_XOR}, {"or", IR_OR}, {"and", IR_AND}};
  Reader *reader = operation->reader;
  Types *types = reader->types;
  size_t kind = 0;
  while (kind < G_N_ELEMENTS(kinds) && !strstr(name, kinds[kind].word)) kind++;
  Scalar scalar = operation->type->layout.scalar;
  bool is_pointer = scalar.kind == SCALAR_POINTER;
  if (kind == G_N_ELEMENTS(kinds) || strstr(name, "nand") || strstr(name, "min") ||
      strstr(name, "max") || scalar.kind == SCALAR_BOOL ||
      (is_pointer && kinds[kind].opcode > IR_SUBTRACT))
    return NULL;
  Node *old = save(operation, load(operation, operation->pointer)), *result;
  if (is_pointer) {
    result = read_offset(reader, counts_elements ? old : node_convert(reader, old, types->address),
                         node_convert(reader, value, types->difference),
                         kinds[kind].opcode == IR_ADD ? 1 : -1);
  } else {
    Type *bits = scalar.kind == SCALAR_UNBOUNDED
                     ? operation->type
                     : type_scalar(types, "unsigned", SCALAR_UNSIGNED, scalar.bits);
    result = node_arithmetic(reader, kinds[kind].opcode, kinds[kind].word,
                             node_convert(reader, old, bits), node_convert(reader, value, bits));
  }
  result = save(operation, store(operation, operation->pointer, result));
  return g_str_has_prefix(name, "fetch") ? old : result;
}

// Saves the operands in place. False if the object is not an integer or a pointer.
static bool start(Operation *operation, Reader *reader, Type *type, Node **operands, int count) {
  *operation = (Operation){reader, node_new(reader, NODE_BLOCK, type, NULL, NULL), NULL, NULL};
  for (int i = 0; i < count; i++) {
    if (!type_is_scalar(operands[i]->type)) return false;
    operands[i] = save(operation, operands[i]);
  }
  if (!count || !type_is(operands[0]->type, SCALAR_POINTER)) return false;
  operation->pointer = operands[0];
  operation->type = type_target(operands[0]->type);
  return type_is_scalar(operation->type) && !type_is(operation->type, SCALAR_FLOAT);
}

static Node *finish(Operation *operation, Node *result) {
  Reader *reader = operation->reader;
  Node *block = operation->block;
  if (!result) return node_unmodelled(reader, block->type, "this atomic operation");
  node_append(reader, block, node_convert(reader, result, block->type));
  return block;
}

// The forms of gcc without `_n` pass values through pointers.
static Node *operate(Operation *operation, const char *name, Node **operands, bool is_c11) {
  Reader *reader = operation->reader;
  bool is_direct = is_c11 || g_str_has_suffix(name, "_n");
  Node *value = operands[2], *other = operands[4];
  if (!strcmp(name, "init")) return store(operation, operation->pointer, operands[1]);
  if (g_str_has_prefix(name, "load")) {
    Node *old = load(operation, operation->pointer);
    return is_direct ? old : store(operation, value, old);
  }
  if (g_str_has_prefix(name, "store"))
    return store(operation, operation->pointer, is_direct ? value : load(operation, value));
  // Clang keeps the second value of an exchange in the place of the second order.
  if (g_str_has_prefix(name, "exchange"))
    return is_direct ? exchange(operation, value)
                     : store(operation, operands[3], exchange(operation, load(operation, value)));
  if (!g_str_has_prefix(name, "compare_exchange")) return update(operation, name, value, is_c11);
  // Only on x86 does a weak one never fail for no reason.
  const Node *weakness = operands[5];
  while (weakness && weakness->kind == NODE_CONVERT) weakness = weakness->parts[0];
  bool is_strong = is_c11 ? g_str_has_suffix(name, "strong")
                          : weakness->kind == NODE_CONSTANT && num_is(weakness->operand.value, 0);
  if (!is_strong && !reader->types->is_x86) return NULL;
  Node *old = save(operation, load(operation, operation->pointer));
  return swap_if(operation, old, load(operation, value), is_direct ? other : load(operation, other),
                 store(operation, value, old));
}

Node *read_atomic(Reader *reader, const Syntax *syntax, Type *type) {
  Position position = reader->position;
  Node *operands[6] = {0};
  for (int i = 0; i < MIN(syntax->count, 6); i++)
    operands[i] = read_expression(reader, ((const Statement *)syntax->items)[i]);
  reader->position = position;
  Operation operation;
  bool is_known = start(&operation, reader, type, operands, MIN(syntax->count, 6)) &&
                  !fnmatch("__?(c11_)atomic_*", syntax->name, FNM_EXTMATCH);
  const char *name = strstr(syntax->name, "atomic_") + strlen("atomic_");
  return finish(&operation,
                is_known ? operate(&operation, name, operands, strstr(syntax->name, "c11")) : NULL);
}

static Node *operate_in_step(Operation *operation, const char *name, Node **operands, int count) {
  Reader *reader = operation->reader;
  if (g_str_has_prefix(name, "lock_release"))
    return store(operation, operation->pointer,
                 node_constant(reader, reader->types->integer, num(0)));
  if (count < 2) return NULL;
  if (g_str_has_prefix(name, "lock_test_and_set")) return exchange(operation, operands[1]);
  if (!strstr(name, "compare_and_swap"))
    return strstr(name, "fetch") ? update(operation, name, operands[1], false) : NULL;
  Node *old = save(operation, load(operation, operation->pointer));
  Node *is_equal = swap_if(operation, old, operands[1], operands[2], NULL);
  return g_str_has_prefix(name, "bool") ? is_equal : old;
}

Node *read_atomic_call(Reader *reader, const LibraryCall *call) {
  const char *name = call->name;
  if (!g_str_has_prefix(name, "__")) return NULL;
  Nodes operands = call->arguments;
  vec_unshare(reader->arena, &operands);
  Operation operation;
  Node *zero = node_constant(reader, reader->types->integer, num(0));
  if (!fnmatch("__@(sync_synchronize|?(c11_)atomic_@(thread|signal)_fence)", name, FNM_EXTMATCH)) {
    start(&operation, reader, call->type, operands.items, operands.count);
    return finish(&operation, zero);
  }
  if (g_str_has_prefix(name, "__sync_"))
    return finish(&operation, start(&operation, reader, call->type, operands.items, operands.count)
                                  ? operate_in_step(&operation, name + strlen("__sync_"),
                                                    operands.items, operands.count)
                                  : NULL);
  bool sets = !strcmp(name, "__atomic_test_and_set");
  if (!sets && strcmp(name, "__atomic_clear") != 0) return NULL;
  operands.items[0] =
      node_convert(reader, operands.items[0], type_pointer_to(reader->types, reader->types->byte));
  start(&operation, reader, call->type, operands.items, operands.count);
  return finish(&operation,
                sets ? exchange(&operation, node_constant(reader, reader->types->integer, num(1)))
                     : store(&operation, operation.pointer, zero));
}
