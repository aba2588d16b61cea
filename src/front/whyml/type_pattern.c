// Types, binders and patterns.
#include "front/whyml/checker.h"

enum { LARGEST_TYPE = 1000, MOST_VARIABLES = 1000 };

static bool fits(FoSort *sort, int *room) {
  vec_each (argument, &fo_sort_head(sort)->arguments)
    if (!fits(*argument, room)) return false;
  return --*room >= 0;
}

FoSort *why_limit_sort(WhyChecker *checker, Position position, FoSort *sort) {
  if (!fits(sort, &(int){LARGEST_TYPE}))
    reject(checker->failure, position, "the type of this has more than %d parts", LARGEST_TYPE);
  return sort;
}

void why_limit_variables(WhyChecker *checker, Position position, int count) {
  if (count > MOST_VARIABLES)
    reject(checker->failure, position, "at most %d variables may be bound at once", MOST_VARIABLES);
}

FoSort *why_unknown(WhyChecker *checker) { return fo_sort_variable(checker->logic, NULL); }

static MlSymbol *new_tuple(WhyChecker *checker, int size) {
  const char *name = size ? arena_format(checker->arena, "tuple%d", size) : "unit";
  MlSymbol *type = why_symbol(checker, ML_SYMBOL_TYPE, name, (Position){0});
  MlSymbol *constructor = why_symbol(checker, ML_SYMBOL_CONSTRUCTOR, NULL, (Position){0});
  FoType *data = fo_type_new(checker->logic, name);
  for (int i = 0; i < size; i++)
    vec_push(checker->arena, &data->parameters, fo_sort_variable(checker->logic, "'a"));
  data->origin = constructor->owner = type;
  type->variables = constructor->variables = data->parameters;
  type->sort = constructor->sort = fo_sort(checker->logic, data, data->parameters);
  constructor->logical = fo_symbol_new(checker->logic, name, data->parameters, type->sort);
  constructor->logical->data = data;
  vec_push(checker->arena, &type->constructors, constructor);
  vec_push(checker->arena, &data->constructors, constructor->logical);
  for (int i = 0; i < size; i++) {
    MlSymbol *field = why_symbol(checker, ML_SYMBOL_FIELD, NULL, (Position){0});
    field->index = i, field->owner = constructor, field->variables = data->parameters;
    field->sort = data->parameters.items[i];
    field->logical = fo_symbol_new(checker->logic, "part", data->parameters, field->sort);
    field->logical->data = data;
    vec_push(checker->arena, &constructor->parameters, field);
    vec_push(checker->arena, &constructor->logical->selectors, field->logical);
  }
  return constructor;
}

MlSymbol *why_tuple(WhyChecker *checker, int size) {
  while (checker->tuples.count <= size)
    vec_push(checker->arena, &checker->tuples, new_tuple(checker, checker->tuples.count));
  return checker->tuples.items[size];
}

FoSort *why_unit(WhyChecker *checker) { return why_tuple(checker, 0)->sort; }

static FoSort *named_variable(WhyChecker *checker, const char *name) {
  vec_each (known, &checker->type_variables)
    if ((*known)->name == name) return *known;
  vec_push(checker->arena, &checker->type_variables, fo_sort_variable(checker->logic, name));
  return *vec_last(&checker->type_variables);
}

FoSort *why_sort(WhyChecker *checker, const MlNode *type) {
  if (type->kind == ML_TYPE_VARIABLE) return named_variable(checker, type->name);
  if (type->kind == ML_TYPE_MAP)
    return fo_sort_map(checker->logic, why_sort(checker, type->a), why_sort(checker, type->b));
  if (type->kind == ML_OPEN) {
    const WhyBinding *locals = checker->locals;
    why_open(checker, type);
    FoSort *sort = why_sort(checker, type->a);
    checker->locals = locals;
    return sort;
  }
  const MlSymbol *symbol = type->kind == ML_TUPLE
                               ? why_tuple(checker, type->items.count)
                               : why_find(checker, NULL, type, WHY_TYPES, "type");
  if (!symbol->sort)
    why_fail(checker, type, "the type '%s' stands for itself, or for a later alias", type->name);
  if (symbol->variables.count != type->items.count)
    why_fail(checker, type, "the type '%s' takes %d arguments, not %d", type->name,
             symbol->variables.count, type->items.count);
  FoInstance instance = {.from = symbol->variables};
  vec_each (item, &type->items) vec_push(checker->arena, &instance.to, why_sort(checker, *item));
  return why_limit_sort(checker, type->position,
                        fo_sort_instantiate(checker->logic, symbol->sort, instance));
}

void why_unify(WhyChecker *checker, const MlNode *at, FoSort *found, FoSort *wanted) {
  if (!fo_sort_unify(found, wanted))
    why_fail(checker, at, "this has the type %s, but %s is expected",
             fo_sort_text(checker->logic, found), fo_sort_text(checker->logic, wanted));
}

FoInstance why_instantiate(WhyChecker *checker, MlNode *node, MlSymbol *symbol) {
  FoInstance instance = {.from = symbol->variables};
  for (int i = 0; i < instance.from.count; i++)
    vec_push(checker->arena, &instance.to, why_unknown(checker));
  node->kind = ML_CALL, node->symbol = symbol, node->instance = instance.to;
  node->sort = fo_sort_instantiate(checker->logic, symbol->sort, instance);
  return instance;
}

static MlSymbol *find_field(WhyChecker *checker, const MlNode *name) {
  MlSymbols found = why_find_all(checker, NULL, name, WHY_VALUES);
  vec_each (symbol, &found)
    if ((*symbol)->kind == ML_SYMBOL_FIELD && (*symbol)->owner) return *symbol;
  why_fail(checker, name, "'%s' is not a field of a record", name->name);
}

MlSymbol *why_order_fields(WhyChecker *checker, MlNode *record) {
  MlSymbol *constructor = find_field(checker, record->items.items[0])->owner;
  MlNodes ordered = {0};
  vec_each (field, &constructor->parameters) {
    if (!(*field)->name)
      why_fail(checker, record, "'%s' has fields without names", constructor->name);
    vec_push(checker->arena, &ordered, NULL);
  }
  vec_each (item, &record->items) {
    const MlSymbol *field = find_field(checker, *item);
    if (field->owner != constructor)
      why_fail(checker, *item, "'%s' is not a field of '%s'", field->name,
               constructor->owner->name);
    if (ordered.items[field->index])
      why_fail(checker, *item, "the field '%s' is given twice", field->name);
    ordered.items[field->index] = (*item)->a;
  }
  record->items = ordered;
  return constructor;
}

MlSymbol *why_variable(WhyChecker *checker, MlNode *binder) {
  MlSymbol *variable = why_symbol(checker, ML_SYMBOL_VARIABLE, binder->name, binder->position);
  variable->flags = binder->flags & (ML_IS_GHOST | ML_IS_REFERENCE);
  variable->sort = binder->sort = binder->a ? why_sort(checker, binder->a) : why_unknown(checker);
  binder->a = NULL;
  if (binder->flags & ML_IS_REFERENCE) {
    MlNode *reference = why_name(checker->arena, binder->position, "'ref", NULL, NULL);
    why_instantiate(checker, reference, why_find(checker, NULL, reference, WHY_TYPES, "type"));
    why_unify(checker, binder, variable->sort, reference->sort);
  }
  return binder->symbol = variable;
}

static MlSymbol *find_variable(const MlSymbols *variables, const char *name) {
  vec_each (variable, variables)
    if (name && (*variable)->name == name) return *variable;
  return NULL;
}

static void add_variable(WhyChecker *checker, MlSymbols *variables, MlSymbol *variable) {
  if (find_variable(variables, variable->name))
    why_fail(checker, variable, "'%s' is bound twice", variable->name);
  if (variable->name) vec_push(checker->arena, variables, variable);
  why_limit_variables(checker, variable->position, variables->count);
}

static void bind_all(WhyChecker *checker, MlSymbols variables) {
  vec_each (variable, &variables) why_bind_local(checker, (*variable)->name, WHY_VALUES, *variable);
}

void why_bind_variables(WhyChecker *checker, MlNodes binders) {
  MlSymbols variables = {0};
  vec_each (binder, &binders)
    add_variable(checker, &variables,
                 (*binder)->symbol ? (*binder)->symbol : why_variable(checker, *binder));
  bind_all(checker, variables);
}

// `shared` holds the variables of the left side of each `|` that this is to the right of.
static void type_pattern(WhyChecker *checker, MlNode *node, FoSort *sort, MlSymbols shared,
                         MlSymbols *bound) {
  const WhyBinding *locals = checker->locals;
  if (node->kind == ML_CAST || node->kind == ML_OPEN) {
    if (node->kind == ML_OPEN) why_open(checker, node);
    else why_unify(checker, node, why_sort(checker, node->b), sort);
    node->a->flags |= node->flags & ML_IS_GHOST;
    *node = *node->a;
    type_pattern(checker, node, sort, shared, bound);
    checker->locals = locals;
  } else if (node->kind == ML_BINDER) {
    if (node->b) type_pattern(checker, node->b, sort, shared, bound);
    node->symbol = find_variable(&shared, node->name);
    if (!node->symbol) why_variable(checker, node);
    why_unify(checker, node, sort, node->symbol->sort);
    add_variable(checker, bound, node->symbol);
  } else if (node->kind == ML_EITHER) {
    MlSymbols left = {0}, right = {0};
    type_pattern(checker, node->a, sort, shared, &left);
    type_pattern(checker, node->b, sort, left, &right);
    bool are_same = left.count == right.count;
    vec_each (variable, &right) are_same &= ml_symbols_have(&left, *variable);
    if (!are_same) why_fail(checker, node, "both sides of '|' must bind the same variables");
    vec_each (variable, &left) add_variable(checker, bound, *variable);
  } else {
    MlSymbol *constructor = node->kind == ML_TUPLE ? why_tuple(checker, node->items.count)
                            : node->kind == ML_RECORD
                                ? why_order_fields(checker, node)
                                : why_find(checker, NULL, node, WHY_LOGIC, "constructor");
    if (constructor->parameters.count != node->items.count)
      why_fail(checker, node, "'%s' takes %d arguments", node->name, constructor->parameters.count);
    FoInstance instance = why_instantiate(checker, node, constructor);
    why_unify(checker, node, node->sort, sort);
    for (int i = 0; i < node->items.count; i++) {
      if (!node->items.items[i])
        node->items.items[i] = why_binder(checker->arena, node->position, NULL);
      FoSort *part =
          fo_sort_instantiate(checker->logic, constructor->parameters.items[i]->sort, instance);
      type_pattern(checker, node->items.items[i], part, shared, bound);
    }
  }
  node->sort = sort;
}

void why_type_pattern(WhyChecker *checker, MlNode *pattern, FoSort *sort) {
  MlSymbols bound = {0};
  type_pattern(checker, pattern, sort, (MlSymbols){0}, &bound);
  bind_all(checker, bound);
}
