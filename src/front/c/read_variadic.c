// Variable arguments. A call packs them into one object, each after a word that tells its kind, and
// a va_list starts with a pointer to the next.
#include "front/c/library.h"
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

// The words before a pack, from the last to the first, as libc_print.c reads them.
static Nodes header_of(Reader *reader, const Nodes *values, const int64_t *offsets, Node *format,
                       const char *text) {
  enum { MOST_STRINGS = 4 };
  Nodes words = {0};
  Ints strings = {0};
  if (!text || !read_format_matches(reader, text, values, &strings) ||
      strings.count > MOST_STRINGS) {
    vec_push(reader->arena, &words, node_size(reader, 0));
    return words;
  }
  Node *mark =
      node_symbol(reader, library_find(reader->linker, "__model_pack_mark"), reader->types->byte);
  vec_push(reader->arena, &words, node_address(reader, mark, reader->types->address));
  vec_push(reader->arena, &words, format);
  vec_push(reader->arena, &words, node_size(reader, strings.count));
  vec_each (index, &strings) vec_push(reader->arena, &words, node_size(reader, offsets[*index]));
  return words;
}

Node *read_pack(Reader *reader, const Nodes *arguments, int named, const char *format) {
  Types *types = reader->types;
  int count = arguments->count - named;
  Nodes values = {arguments->items + named, count, count};
  int64_t word = types->size->layout.size, size = word;
  int64_t *offsets = arena_array(reader->arena, int64_t, count + 1);
  for (int i = 0; i < count; i++) {
    offsets[i] = size;
    size += padded_size(reader, values.items[i]->type) + word;
  }
  offsets[count] = size;
  Nodes header =
      header_of(reader, &values, offsets, format ? arguments->items[named - 1] : NULL, format);
  int64_t start = header.count * word;
  Node *pack = read_temporary(reader, type_array_of(types, types->size, (start + size) / word),
                              *vec_last(&header));
  for (int i = 1; i < header.count; i++)
    read_temporary_part(reader, pack, i * word, header.items[header.count - 1 - i]);
  for (int i = 0; i <= count; i++) {
    read_temporary_part(reader, pack, start + offsets[i] - word,
                        i < count ? kind_of(reader, values.items[i]->type) : node_size(reader, 0));
    if (i < count) read_temporary_part(reader, pack, start + offsets[i], values.items[i]);
  }
  return read_offset(reader, node_address(reader, pack, types->address), node_size(reader, start),
                     1);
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
    value = node_load(reader, cursor_of(reader, arguments[1]));
  else if (strcmp(call->name, "va_start") != 0) return NULL;
  else if (reader->pack) value = node_load(reader, node_variable(reader, reader->pack));
  else value = read_model_call(reader, "__model_unknown_pack", reader->types->address, NULL, 0);
  return node_convert(reader, node_assign(reader, cursor_of(reader, arguments[0]), value), none);
}

Node *read_next_argument(Reader *reader, const Syntax *syntax, Type *type) {
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL);
  read_bounds(reader, block, type);
  Node *cursor = cursor_address(reader, read_expression(reader, syntax->parts[0]));
  Node *address =
      READ_MODEL_CALL(reader, "__model_next_argument", type_pointer_to(reader->types, type), cursor,
                      kind_of(reader, type), node_size(reader, padded_size(reader, type)));
  Node *value = node_load(reader, node_dereference(reader, address));
  node_append(reader, block, value);
  return block->list.count > 1 ? block : value;
}
