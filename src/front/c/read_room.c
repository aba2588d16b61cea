// Arrays that are only a part of their block, such as members and rows. The block's bounds do not
// protect what lies next to them, so subscripts and library calls are checked against their own.
#include "front/c/reader.h"

#include <fnmatch.h>

// The array whose address the pointer is, or NULL.
static Node *array_at(const Node *pointer) {
  bool is_array =
      pointer->kind == NODE_ADDRESS && pointer->parts[0]->type->layout.kind == LAYOUT_ARRAY;
  return is_array ? pointer->parts[0] : NULL;
}

// An object that is reached through a pointer may have been allocated with more room at its end.
static bool may_go_on(const Node *place) {
  if (place->kind == NODE_DEREFERENCE) {
    const Node *pointer = place->parts[0];
    return !array_at(pointer->kind == NODE_OFFSET ? pointer->parts[0] : pointer);
  }
  if (place->kind != NODE_MEMBER) return false;
  vec_each (field, &place->parts[0]->type->layout.fields)
    if (field->offset > place->offset) return false;
  // A union is the way to give a variable such room.
  const Node *record = place->parts[0];
  return may_go_on(record) ||
         (record->kind == NODE_MEMBER && record->parts[0]->type->layout.kind == LAYOUT_UNION &&
          record->parts[0]->type->layout.size > record->type->layout.size);
}

static bool has_own_bounds(const Node *array) {
  if (!array || (!array->type->layout.size && !array->type->bound)) return false;
  return array->kind == NODE_DEREFERENCE || (array->kind == NODE_MEMBER && !may_go_on(array));
}

void read_subscript(Reader *reader, Node *pointer) {
  const Node *array = pointer->kind == NODE_OFFSET ? array_at(pointer->parts[0]) : NULL;
  if (!has_own_bounds(array) || type_target(array->type) != type_target(pointer->type) ||
      pointer->offset <= 0)
    return;
  // The index of an element whose size varies counts bytes.
  Node *size = read_size(reader, array->type);
  Node *length = array->type->layout.size
                     ? node_size(reader, array->type->layout.size / pointer->offset)
                 : pointer->offset > 1 ? g_hash_table_lookup(reader->known, array->type->bound)
                                       : size;
  node_set_part(pointer, 2, length ? length : size);
  pointer->relation = RELATION_LT;
}

void read_element_address(Node *element) {
  if (element->kind == NODE_DEREFERENCE && element->parts[0]->kind == NODE_OFFSET)
    element->parts[0]->relation = RELATION_LE;
}

// The array that the pointer is written as an address in, or NULL; and the bytes before it.
static Node *find_room(Reader *reader, Node *pointer, Node **start) {
  while (pointer->kind == NODE_CONVERT && type_is(pointer->parts[0]->type, SCALAR_POINTER))
    pointer = pointer->parts[0];
  if (!array_at(pointer) && pointer->kind == NODE_ADDRESS &&
      pointer->parts[0]->kind == NODE_DEREFERENCE)
    pointer = pointer->parts[0]->parts[0];
  *start = node_size(reader, 0);
  if (pointer->kind == NODE_OFFSET && pointer->offset > 0 && !pointer->parts[1]->has_effects) {
    *start = node_arithmetic(reader, IR_MULTIPLY, "*",
                             node_convert(reader, pointer->parts[1], reader->types->size),
                             node_size(reader, pointer->offset));
    pointer = pointer->parts[0];
  }
  Node *array = array_at(pointer);
  return has_own_bounds(array) && array->type->layout.size ? array : NULL;
}

static Node *new_check(Reader *reader, const Node *array, Node *start, Node *size) {
  Node *node = node_new(reader, NODE_BUILTIN, reader->types->none, NULL, NULL);
  node->builtin = BUILTIN_ROOM;
  node->has_effects = true;
  node->text = tree_text(reader->linker->arena, array);
  Type *exact = type_scalar(reader->types, "integer", SCALAR_UNBOUNDED, 128);
  node_append(reader, node,
              node_arithmetic(reader, IR_ADD, "+", node_convert(reader, start, exact),
                              node_convert(reader, size, exact)));
  node_append(reader, node, node_size(reader, array->type->layout.size));
  return node;
}

static Node *size_with_nul(Reader *reader, Node *length) {
  return node_arithmetic(reader, IR_ADD, "+", node_convert(reader, length, reader->types->size),
                         node_size(reader, 1));
}

static Node *string_length(Reader *reader, Node *string) {
  return READ_MODEL_CALL(reader, "__model_string_length", reader->types->size, string);
}

Node *read_string_room(Reader *reader, Node *pointer, Node *length) {
  Node *start, *array = find_room(reader, pointer, &start);
  return array ? new_check(reader, array, start, size_with_nul(reader, length)) : length;
}

typedef enum {
  USE_BYTES,  // as many as argument `size`; a row stands for all those that follow it
  USE_ITEMS,  // likewise, times the next argument
  USE_BUFFER, // as many as argument `size`, of a member or a row
  USE_COPY,   // a copy of the string in argument `size`
  USE_APPEND, // likewise, after the string that is there; a further argument limits it
  USE_PRINT,  // a string whose length is the result
} Use;

static const struct {
  const char *pattern;
  Use use;
  int pointer, size;
} uses[] = {
    {"mem@(cpy|pcpy|move|set|cmp)", USE_BYTES, 0, 2},
    {"mem@(cpy|pcpy|move|cmp)", USE_BYTES, 1, 2},
    {"?(explicit_)bzero", USE_BYTES, 0, 1},
    {"@(read|write)", USE_BYTES, 1, 2},
    {"f@(read|write)", USE_ITEMS, 0, 1},
    {"st[rp]ncpy", USE_BUFFER, 0, 2},
    {"@(?(v)snprintf|fgets)", USE_BUFFER, 0, 1},
    {"st[rp]cpy", USE_COPY, 0, 1},
    {"str?(n)cat", USE_APPEND, 0, 1},
    {"?(v)sprintf", USE_PRINT, 0, 0},
};

static Node *save_argument(Reader *reader, Room *room, LibraryCall *call, int index) {
  Node **argument = &call->arguments.items[index];
  return *argument = reader_save(reader, room->block, *argument);
}

static Node *used_size(Reader *reader, Room *room, LibraryCall *call, Use use, int index) {
  Type *type = reader->types->size;
  Node *value = save_argument(reader, room, call, index);
  bool has_next = index + 1 < call->arguments.count;
  switch (use) {
  case USE_ITEMS:
    return node_arithmetic(
        reader, IR_MULTIPLY, "*", node_convert(reader, value, type),
        node_convert(reader, save_argument(reader, room, call, index + 1), type));
  case USE_COPY: return size_with_nul(reader, string_length(reader, value));
  case USE_APPEND:
    value = has_next ? READ_MODEL_CALL(reader, "__model_prefix_length", type, value,
                                       save_argument(reader, room, call, index + 1))
                     : string_length(reader, value);
    return node_arithmetic(reader, IR_ADD, "+", size_with_nul(reader, value),
                           string_length(reader, save_argument(reader, room, call, 0)));
  default: return node_convert(reader, value, type);
  }
}

static void check_use(Reader *reader, Room *room, LibraryCall *call, int which) {
  Use use = uses[which].use;
  Node *pointer = call->arguments.items[uses[which].pointer];
  Node *start, *array = find_room(reader, pointer, &start);
  if (!array || (use <= USE_ITEMS && array->kind != NODE_MEMBER)) return;
  if (!room->block) room->block = node_new(reader, NODE_BLOCK, call->type, NULL, NULL);
  if (use == USE_PRINT) {
    call->is_discarded = false;
    room->printed = pointer;
    return;
  }
  Node *size = used_size(reader, room, call, use, uses[which].size);
  node_append(reader, room->block, new_check(reader, array, start, size));
}

Room read_room_before(Reader *reader, LibraryCall *call) {
  Room room = {0};
  bool has_array = false;
  vec_each (argument, &call->arguments) {
    if (!type_is_scalar((*argument)->type)) return room;
    has_array |= find_room(reader, *argument, &(Node *){NULL}) != NULL;
  }
  if (!has_array) return room;
  vec_unshare(reader->arena, &call->arguments);
  for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
    if (MAX(uses[i].pointer, uses[i].size + (uses[i].use == USE_ITEMS)) < call->arguments.count &&
        !fnmatch(uses[i].pattern, call->name, FNM_EXTMATCH))
      check_use(reader, &room, call, (int)i);
  return room;
}

Node *read_room_after(Reader *reader, const Room *room, Node *call) {
  if (!room->block) return call;
  if (room->printed && type_is_scalar(call->type)) {
    call = reader_save(reader, room->block, call);
    node_append(reader, room->block, read_string_room(reader, room->printed, call));
  }
  node_append(reader, room->block, node_convert(reader, call, room->block->type));
  return room->block;
}
