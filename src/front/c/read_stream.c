// To its model a stream is any heap block, so types must tell where other memory stands for one.
#include "front/c/reader.h"

#include <fnmatch.h>

static bool points_to_stream(const Type *type) {
  return type_is(type, SCALAR_POINTER) && type_is_stream(type_target(type));
}

static const Node *skip_conversions(const Node *value) {
  while (value->kind == NODE_CONVERT) value = value->parts[0];
  return value;
}

static bool is_allocation(const Node *value) {
  const Node *callee = value->kind == NODE_CALL ? value->parts[0] : NULL;
  const Symbol *symbol = callee && callee->kind == NODE_ADDRESS ? callee->parts[0]->symbol : NULL;
  return symbol && !fnmatch("@(m|c|re)alloc", symbol->name, FNM_EXTMATCH);
}

// Refuses the pointer unless it is null.
static Node *refuse_pointer(Reader *reader, Node *pointer, Type *type, const char *what) {
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL);
  pointer = reader_save(reader, block, pointer);
  node_append(reader, block,
              node_choice(reader, type, pointer, node_unmodelled(reader, type, what), pointer));
  return block;
}

Node *read_stream_conversion(Reader *reader, Node *value, Type *type) {
  const Node *source = points_to_stream(type) ? skip_conversions(value) : NULL;
  if (!source || reader->is_static || reader->unit->is_library ||
      !type_is(source->type, SCALAR_POINTER) || points_to_stream(source->type) ||
      (type_target(source->type)->layout.kind == LAYOUT_OPAQUE && !is_allocation(source)))
    return node_convert(reader, value, type);
  return refuse_pointer(reader, value, type, "a stream that the library did not open");
}

Node *read_stream_release(Reader *reader, const LibraryCall *call) {
  Node *pointer = call->arguments.count ? call->arguments.items[0] : NULL;
  if (!pointer || reader->unit->is_library || !points_to_stream(skip_conversions(pointer)->type) ||
      fnmatch("@(free|realloc?(array))", call->name, FNM_EXTMATCH) != 0)
    return NULL;
  return refuse_pointer(reader, pointer, call->type, "freeing a stream without fclose");
}
