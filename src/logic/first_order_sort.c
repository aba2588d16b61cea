#include "logic/first_order.h"

static FoType *builtin_type(FoLogic *logic, const char *name, const char *builtin) {
  FoType *type = fo_type_new(logic, name);
  type->builtin = builtin;
  return type;
}

FoLogic *fo_logic_new(Arena *arena) {
  FoLogic *logic = arena_one(arena, FoLogic);
  logic->arena = arena;
  logic->boolean = fo_sort(logic, builtin_type(logic, "bool", "Bool"), (FoSorts){0});
  logic->integer = fo_sort(logic, builtin_type(logic, "int", "Int"), (FoSorts){0});
  logic->real = fo_sort(logic, builtin_type(logic, "real", "Real"), (FoSorts){0});
  logic->map = builtin_type(logic, "->", "Array");
  logic->truth = fo_literal(logic, "true", logic->boolean);
  logic->falsity = fo_literal(logic, "false", logic->boolean);
  return logic;
}

FoType *fo_type_new(FoLogic *logic, const char *name) {
  FoType *type = arena_one(logic->arena, FoType);
  *type = (FoType){name, .id = ++logic->last_id};
  return type;
}

FoSymbol *fo_symbol_new(FoLogic *logic, const char *name, FoSorts variables, FoSort *sort) {
  FoSymbol *symbol = arena_one(logic->arena, FoSymbol);
  *symbol = (FoSymbol){name, .id = ++logic->last_id, .variables = variables, .sort = sort};
  return symbol;
}

FoSort *fo_sort(FoLogic *logic, FoType *type, FoSorts arguments) {
  FoSort *sort = arena_one(logic->arena, FoSort);
  *sort = (FoSort){type, .arguments = arguments};
  return sort;
}

FoSort *fo_sort_map(FoLogic *logic, FoSort *from, FoSort *to) {
  FoSort *both[] = {from, to};
  return fo_sort(logic, logic->map, (FoSorts){arena_copy(logic->arena, both, sizeof both), 2, 2});
}

FoSort *fo_sort_variable(FoLogic *logic, const char *name) {
  FoSort *sort = arena_one(logic->arena, FoSort);
  sort->name = name;
  return sort;
}

FoSort *fo_sort_head(FoSort *sort) {
  while (sort->link) sort = sort->link;
  return sort;
}

FoSort *fo_sort_instantiate(FoLogic *logic, FoSort *sort, FoInstance instance) {
  sort = fo_sort_head(sort);
  for (int i = 0; !sort->type && i < instance.to.count; i++)
    if (instance.from.items[i] == sort) return fo_sort_head(instance.to.items[i]);
  if (!sort->arguments.count || !instance.to.count) return sort;
  FoSorts arguments = sort->arguments;
  vec_unshare(logic->arena, &arguments);
  vec_each (argument, &arguments) *argument = fo_sort_instantiate(logic, *argument, instance);
  return fo_sort(logic, sort->type, arguments);
}

static bool compare(FoSort *a, FoSort *b, bool links) {
  a = fo_sort_head(a), b = fo_sort_head(b);
  if (a == b) return true;
  if (links && !a->type && !a->name) {
    if (!fo_sort_contains(b, a)) a->link = b;
    return a->link;
  }
  if (links && !b->type && !b->name) return compare(b, a, links);
  if (!a->type || a->type != b->type) return false;
  for (int i = 0; i < a->arguments.count; i++)
    if (!compare(a->arguments.items[i], b->arguments.items[i], links)) return false;
  return true;
}

bool fo_sort_equal(FoSort *a, FoSort *b) { return compare(a, b, false); }
bool fo_sort_unify(FoSort *a, FoSort *b) { return compare(a, b, true); }

bool fo_sort_contains(FoSort *sort, FoSort *variable) {
  sort = fo_sort_head(sort);
  vec_each (argument, &sort->arguments)
    if (fo_sort_contains(*argument, variable)) return true;
  return sort == variable;
}

void fo_sort_variables(FoLogic *logic, FoSort *sort, FoSorts *found) {
  sort = fo_sort_head(sort);
  vec_each (argument, &sort->arguments) fo_sort_variables(logic, *argument, found);
  if (sort->type) return;
  vec_each (known, found)
    if (*known == sort) return;
  vec_push(logic->arena, found, sort);
}

static const char *operand_text(FoLogic *logic, FoSort *sort) {
  const char *text = fo_sort_text(logic, sort);
  return fo_sort_head(sort)->arguments.count ? arena_format(logic->arena, "(%s)", text) : text;
}

const char *fo_sort_text(FoLogic *logic, FoSort *sort) {
  sort = fo_sort_head(sort);
  if (!sort->type) return sort->name ? sort->name : "_";
  if (sort->type == logic->map)
    return arena_format(logic->arena, "%s -> %s", operand_text(logic, sort->arguments.items[0]),
                        fo_sort_text(logic, sort->arguments.items[1]));
  const char *text = sort->type->name;
  vec_each (argument, &sort->arguments)
    text = arena_format(logic->arena, "%s %s", text, operand_text(logic, *argument));
  return text;
}
