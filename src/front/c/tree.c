#include "front/c/tree.h"

#include <inttypes.h>

enum { TEXT_DEPTH_LIMIT = 10 };

static void print(GString *text, const Node *node, int depth);

// What is not seen in the source, or says little in a message.
static const Node *skip_implicit(const Node *node) {
  for (;;) {
    bool is_decay = node->kind == NODE_ADDRESS && type_target(node->type) != node->parts[0]->type;
    if (node->kind == NODE_LOAD || node->kind == NODE_CONVERT || node->kind == NODE_ASSIGN ||
        is_decay)
      node = node->parts[0];
    else if (node->kind == NODE_BLOCK && node->list.count) node = *vec_last(&node->list);
    else return node;
  }
}

static bool is_indexing(const Node *node) {
  return node->kind == NODE_DEREFERENCE && node->parts[0]->kind == NODE_OFFSET &&
         node->parts[0]->offset >= 0;
}

static void print_operand(GString *text, const Node *node, int depth) {
  node = skip_implicit(node);
  bool is_bare = node->kind != NODE_ARITHMETIC && node->kind != NODE_OFFSET &&
                 node->kind != NODE_COMPARE && node->kind != NODE_CHOICE &&
                 node->kind != NODE_ADDRESS &&
                 (node->kind != NODE_DEREFERENCE || is_indexing(node));
  g_string_append(text, is_bare ? "" : "(");
  print(text, node, depth);
  g_string_append(text, is_bare ? "" : ")");
}

static void print_member(GString *text, const Node *node, int depth) {
  const Node *record = node->parts[0];
  while (record->kind == NODE_MEMBER && !*record->text) record = record->parts[0];
  bool is_arrow = record->kind == NODE_DEREFERENCE && !is_indexing(record);
  print_operand(text, is_arrow ? record->parts[0] : record, depth);
  g_string_append_printf(text, "%s%s", is_arrow ? "->" : ".", node->text);
}

static void print_prefixed(GString *text, const char *prefix, const Node *operand, int depth) {
  g_string_append(text, prefix);
  if (skip_implicit(operand)->kind == NODE_DEREFERENCE) print(text, operand, depth);
  else print_operand(text, operand, depth);
}

static void print(GString *text, const Node *node, int depth) {
  node = skip_implicit(node);
  Node *const *parts = node->parts;
  switch (depth++ < TEXT_DEPTH_LIMIT ? node->kind : NODE_UNMODELLED) {
  case NODE_VARIABLE:
  case NODE_OBJECT: g_string_append_printf(text, "%.60s", node->text); break;
  case NODE_MEMBER: print_member(text, node, depth); break;
  case NODE_ADDRESS: print_prefixed(text, "&", parts[0], depth); break;
  case NODE_NOT: print_prefixed(text, "!", parts[0], depth); break;
  case NODE_CONSTANT:
    if (type_is(node->type, SCALAR_FLOAT)) g_string_append(text, "...");
    else g_string_append_printf(text, "%" PRId64, num_int64(node->operand.value));
    break;
  case NODE_DEREFERENCE:
    if (!is_indexing(node)) {
      print_prefixed(text, "*", parts[0], depth);
      break;
    }
    print_operand(text, parts[0]->parts[0], depth);
    g_string_append_c(text, '[');
    print(text, parts[0]->parts[1], depth);
    g_string_append_c(text, ']');
    break;
  case NODE_UPDATE:
    if (node->text && !node->is_postfix) g_string_append(text, node->text);
    print_operand(text, parts[0], depth);
    if (node->is_postfix) g_string_append(text, node->text);
    break;
  case NODE_ARITHMETIC:
  case NODE_OFFSET:
  case NODE_COMPARE:
    if (!node->is_prefix) print_operand(text, parts[0], depth);
    g_string_append_printf(text, node->is_prefix ? "%s" : " %s ", node->text);
    print_operand(text, parts[1], depth);
    break;
  case NODE_BUILTIN: g_string_append(text, node->text ? node->text : "..."); break;
  case NODE_CALL:
    print_operand(text, parts[0]->kind == NODE_ADDRESS ? parts[0]->parts[0] : parts[0], depth);
    g_string_append(text, node->list.count ? "(...)" : "()");
    break;
  default: g_string_append(text, "...");
  }
}

const char *tree_text(Arena *arena, const Node *node) {
  g_autoptr(GString) text = g_string_new(NULL);
  print(text, node, 0);
  return arena_string(arena, text->str);
}
