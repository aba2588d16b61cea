// Variable arguments. A call packs them into one object, each after a word that tells its kind, and
// a va_list starts with a pointer to the next.
#include "front/c/reader.h"

// Types of one kind travel in the same way.
static Node *kind_of(Reader *reader, const Type *type) {
  int class = !type_is_scalar(type) ? 3 : type_is(type, SCALAR_FLOAT) ? 2 : 1;
  return node_size(reader, 4 * type->layout.size + class);
}

static int64_t padded_size(const Reader *reader, const Type *type) {
  int64_t word = reader->types->size->layout.size;
  return (type->layout.size + word - 1) / word * word;
}

Node *read_pack(Reader *reader, Node *const *arguments, int count) {
  Types *types = reader->types;
  int64_t word = types->size->layout.size, size = word;
  for (int i = 0; i < count; i++) size += word + padded_size(reader, arguments[i]->type);
  Node *pack = read_temporary(reader, type_array_of(types, types->size, size / word),
                              count ? kind_of(reader, arguments[0]->type) : node_size(reader, 0));
  int64_t offset = 0;
  for (int i = 0; i < count; i++) {
    read_temporary_part(reader, pack, offset + word, arguments[i]);
    offset += word + padded_size(reader, arguments[i]->type);
    read_temporary_part(reader, pack, offset,
                        i + 1 < count ? kind_of(reader, arguments[i + 1]->type)
                                      : node_size(reader, 0));
  }
  return node_address(reader, pack, types->address);
}

// Where va_list is an array, the list has already become a pointer.
static Node *cursor_address(Reader *reader, Node *list) {
  Type *type = type_pointer_to(reader->types, reader->types->address);
  return tree_is_place(list) ? node_address(reader, list, type) : node_convert(reader, list, type);
}

static Node *cursor_of(Reader *reader, Node *list) {
  return node_dereference(reader, cursor_address(reader, list));
}

Node *read_list_operation(Reader *reader, const LibraryCall *call) {
  Node *const *arguments = call->arguments.items;
  Type *none = reader->types->none;
  if (call->type != none || !call->arguments.count) return NULL;
  Node *value;
  if (!strcmp(call->name, "va_end"))
    return node_convert(reader, cursor_address(reader, arguments[0]), none);
  if (!strcmp(call->name, "va_copy") && call->arguments.count == 2)
    value = cursor_of(reader, arguments[1]);
  else if (strcmp(call->name, "va_start") != 0) return NULL;
  else if (reader->pack) value = node_variable(reader, reader->pack);
  else return node_unmodelled(reader, none, "va_start outside a direct call");
  return node_convert(
      reader, node_assign(reader, cursor_of(reader, arguments[0]), node_load(reader, value)), none);
}

Node *read_next_argument(Reader *reader, const Syntax *syntax, Type *type) {
  Node *cursor = cursor_address(reader, read_expression(reader, syntax->parts[0]));
  Node *address =
      READ_MODEL_CALL(reader, "__model_next_argument", type_pointer_to(reader->types, type), cursor,
                      kind_of(reader, type), node_size(reader, padded_size(reader, type)));
  return node_load(reader, node_dereference(reader, address));
}
