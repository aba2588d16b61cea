// Calls that the user says are those of malloc, calloc, realloc or free.
#include "front/c/library.h"
#include "front/c/reader.h"

#include <fnmatch.h>

// `(*p->hooks.allocate)` is p.hooks.allocate, and a pattern may match its last one or more parts.
static bool names_pointer(Arena *arena, const char *pattern, const Node *pointer) {
  g_autoptr(GString) path = g_string_new(tree_text(arena, pointer));
  g_string_replace(path, "->", ".", 0);
  for (const char *noise = "(*)"; *noise; noise++)
    g_string_replace(path, (char[]){*noise, 0}, "", 0);
  for (const char *part = path->str;; part++) {
    if (fnmatch(pattern, part, 0) == 0) return true;
    if (!(part = strchr(part, '.'))) return false;
  }
}

static const Allocator *find_allocator(Reader *reader, const Symbol *symbol, const Node *pointer) {
  if (reader->unit->is_library) return NULL;
  vec_each (allocator, &reader->linker->options->allocators)
    if (pointer ? names_pointer(reader->arena, allocator->pattern, pointer)
                : fnmatch(allocator->pattern, symbol->name, 0) == 0)
      return allocator;
  return NULL;
}

Node *read_allocator_call(Reader *reader, const Symbol *symbol, Node *pointer, Type *type,
                          const Nodes *arguments) {
  const Allocator *allocator = find_allocator(reader, symbol, pointer);
  if (!allocator) return NULL;
  Node *block = node_new(reader, NODE_BLOCK, type, NULL, NULL), *passed[2] = {0};
  if (pointer) node_append(reader, block, pointer);
  for (int i = 0; i < arguments->count; i++) {
    Node *argument = arguments->items[i];
    int place = allocator->arguments[0] == i + 1 ? 0 : allocator->arguments[1] == i + 1 ? 1 : -1;
    if (place >= 0 && type_is_scalar(argument->type))
      passed[place] = reader_save(reader, block, argument);
    else node_append(reader, block, argument);
  }
  int count = allocator->arguments[1] ? 2 : 1;
  if (!passed[0] || !passed[count - 1])
    return node_unmodelled(reader, type,
                           arena_format(reader->arena,
                                        "a call of the allocator '%s' with other arguments",
                                        allocator->pattern));
  if (count == 2 && g_str_equal(allocator->model, "malloc")) {
    Type *size = reader->types->size;
    passed[0] = node_arithmetic(reader, IR_MULTIPLY, "*", node_convert(reader, passed[0], size),
                                node_convert(reader, passed[--count], size));
  }
  // The group of calloc declares malloc and free.
  library_find(reader->linker, "calloc");
  node_append(reader, block, read_model_call(reader, allocator->model, type, passed, count));
  return block;
}
