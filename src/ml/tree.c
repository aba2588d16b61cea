#include "ml/tree.h"

MlNode *ml_node(Arena *arena, MlKind kind, Position position, MlNode *a, MlNode *b) {
  MlNode *node = arena_one(arena, MlNode);
  node->kind = kind, node->position = position, node->a = a, node->b = b;
  return node;
}

static void copy_all(Arena *arena, MlNodes *nodes) {
  if (nodes->count) vec_unshare(arena, nodes);
  else *nodes = (MlNodes){0};
  vec_each (node, nodes) *node = ml_node_copy(arena, *node);
}

MlNode *ml_node_copy(Arena *arena, const MlNode *node) {
  if (!node) return NULL;
  MlNode *copy = arena_copy(arena, node, sizeof *node);
  copy->a = ml_node_copy(arena, node->a);
  copy->b = ml_node_copy(arena, node->b);
  copy->c = ml_node_copy(arena, node->c);
  copy_all(arena, &copy->items);
  copy_all(arena, &copy->clauses);
  return copy;
}

int ml_child_count(const MlNode *node) { return 3 + node->items.count + node->clauses.count; }

MlNode *ml_child(const MlNode *node, int index) {
  if (index < 3) return (MlNode *[]){node->a, node->b, node->c}[index];
  index -= 3;
  return index < node->items.count ? node->items.items[index]
                                   : node->clauses.items[index - node->items.count];
}

int ml_node_size(const MlNode *node) {
  int size = node != NULL;
  for (int i = 0; node && i < ml_child_count(node); i++) size += ml_node_size(ml_child(node, i));
  return size;
}

MlNode *ml_clause(const MlNode *node, MlKind kind) {
  vec_each (clause, &node->clauses)
    if ((*clause)->kind == kind) return *clause;
  return NULL;
}

bool ml_lists_exception(const MlNode *owner, const MlSymbol *exception) {
  vec_each (clause, &owner->clauses)
    if ((*clause)->kind == ML_RAISES && (*clause)->c->symbol == exception) return true;
  return false;
}

const char *ml_path(Arena *arena, const MlModule *module, const char *name) {
  return arena_format(arena, "%s%s%s.%s", module->library ? module->library : "",
                      module->library ? "." : "", module->name, name);
}

MlSymbol *ml_type_of(FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  return type ? type->origin : NULL;
}

MlSymbols ml_fields_of(FoSort *sort) {
  const MlSymbol *type = ml_type_of(sort);
  if (!type || type->constructors.count != 1) return (MlSymbols){0};
  return type->constructors.items[0]->parameters;
}

FoSort *ml_field_sort(FoLogic *logic, const MlSymbol *field, FoSort *record) {
  return fo_sort_instantiate(logic, field->sort,
                             (FoInstance){field->variables, fo_sort_head(record)->arguments});
}

bool ml_symbols_have(const MlSymbols *symbols, const MlSymbol *symbol) {
  vec_each (item, symbols)
    if (*item == symbol) return true;
  return false;
}
