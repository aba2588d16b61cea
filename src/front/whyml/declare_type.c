// Declarations of types.
#include "front/whyml/checker.h"

enum { DEEPEST_TYPE = 16, MOST_STEPS = 100000 };

static void enter(WhyChecker *checker, const MlNode *type) {
  checker->type_variables = type->symbol->variables;
  vec_unshare(checker->arena, &checker->type_variables);
}

static FoSort *closed_sort(WhyChecker *checker, const MlNode *type, const MlNode *syntax) {
  enter(checker, type);
  FoSort *sort = why_sort(checker, syntax);
  if (checker->type_variables.count > type->symbol->variables.count)
    why_fail(checker, syntax, "%s is not a parameter of '%s'",
             (*vec_last(&checker->type_variables))->name, type->name);
  return sort;
}

static void export_member(WhyChecker *checker, MlSymbol *member, unsigned classes,
                          const WhyReplacement *replacement) {
  MlNode at = {.position = member->position, .name = member->name};
  why_export(checker, &at, classes, member, replacement);
}

// A function of the type's values, or without `is_unary` a constant.
static MlSymbol *new_member(WhyChecker *checker, const MlSymbol *type, MlSymbolKind kind,
                            const char *name, FoSort *sort, bool is_unary) {
  MlSymbol *member = why_symbol(checker, kind, g_intern_string(name), type->position);
  member->sort = sort, member->variables = type->variables;
  member->logical = fo_symbol_new(checker->logic, name ? name : "part", type->variables, sort);
  if (!is_unary) return member;
  vec_push(checker->arena, &member->parameters,
           why_symbol(checker, ML_SYMBOL_VARIABLE, NULL, type->position));
  member->parameters.items[0]->sort = type->sort;
  return member;
}

static FoSymbol *add_suffixed(WhyChecker *checker, const MlSymbol *type, const char *suffix,
                              FoSort *sort, const MlNode *value) {
  const char *name = arena_format(checker->arena, "%s'%s", type->name, suffix);
  MlSymbol *member = new_member(checker, type, ML_SYMBOL_LOGIC, name, sort, !value);
  if (value) member->logical->definition = fo_integer(checker->logic, value->name);
  export_member(checker, member, WHY_LOGIC, NULL);
  return member->logical;
}

static void define_numbers(WhyChecker *checker, const MlNode *node) {
  MlSymbol *type = node->symbol;
  FoLogic *logic = checker->logic;
  bool is_range = node->a->kind == ML_RANGE;
  if (is_range && !why_is_at_most(node->a->a->name, node->a->b->name))
    why_fail(checker, node, "this range is empty");
  if (node->items.count) why_fail(checker, node, "a type of numbers has no parameters");
  type->logical = add_suffixed(checker, type, is_range ? "int" : "real",
                               is_range ? logic->integer : logic->real, NULL);
  type->literal = fo_symbol_new(logic, type->name, type->variables, type->sort);
  add_suffixed(checker, type, is_range ? "minInt" : "eb", logic->integer, node->a->a);
  add_suffixed(checker, type, is_range ? "maxInt" : "sb", logic->integer, node->a->b);
  if (!is_range) add_suffixed(checker, type, "isFinite", logic->boolean, NULL);
  if (is_range) why_give_bits(checker, type);
  checker->context.has_ranges |= is_range;
}

static MlSymbol *field_named(MlSymbols fields, const char *name) {
  vec_each (field, &fields)
    if ((*field)->name == name) return *field;
  return NULL;
}

// A name that every constructor gives to a field selects it from any value.
static void add_projection(WhyChecker *checker, const MlSymbol *type, const MlSymbol *first) {
  FoLogic *logic = checker->logic;
  MlSymbol *projection = new_member(checker, type, ML_SYMBOL_FIELD, first->name, first->sort, true);
  FoTerm *value = fo_variable(logic, "value", type->sort), *term = NULL;
  vec_each (constructor, &type->constructors) {
    const MlSymbol *field = field_named((*constructor)->parameters, first->name);
    if (!field || !fo_sort_equal(field->sort, first->sort))
      why_fail(checker, *constructor, "'%s' needs a field '%s' like the others",
               (*constructor)->name, first->name);
    FoTerm *part = fo_project(logic, field->logical, value);
    term = term ? fo_if(logic, fo_is(logic, (*constructor)->logical, value), part, term) : part;
  }
  projection->flags = first->flags;
  projection->logical->parameters = fo_terms(logic, value);
  projection->logical->definition = term;
  export_member(checker, projection, WHY_VALUES, NULL);
}

static void define_constructor(WhyChecker *checker, const MlNode *node, const MlNode *syntax) {
  MlSymbol *type = node->symbol;
  FoType *data = type->flags & ML_IS_OPAQUE ? NULL : type->sort->type;
  MlSymbol *constructor =
      new_member(checker, type, ML_SYMBOL_CONSTRUCTOR, syntax->name, type->sort, false);
  constructor->owner = type, constructor->position = syntax->position;
  constructor->logical->data = data;
  if (data) vec_push(checker->arena, &data->constructors, constructor->logical);
  vec_push(checker->arena, &type->constructors, constructor);
  vec_each (binder, &syntax->items) {
    MlSymbol *field = new_member(checker, type, ML_SYMBOL_FIELD, (*binder)->name,
                                 closed_sort(checker, node, (*binder)->a), true);
    field->owner = constructor, field->index = constructor->parameters.count;
    field->flags = (*binder)->flags, field->position = (*binder)->position;
    field->logical->data = data;
    type->flags |= field->flags & ML_IS_MUTABLE;
    vec_push(checker->arena, &constructor->parameters, field);
    vec_push(checker->arena, &constructor->logical->selectors, field->logical);
    if (field->name && node->a->items.count == 1) export_member(checker, field, WHY_VALUES, NULL);
  }
  if (syntax->name) export_member(checker, constructor, WHY_VALUES, NULL);
}

// Whether a value of the sort can hold one of `type`, which is being declared.
static bool holds(WhyChecker *checker, FoSort *sort, const MlSymbol *type, MlSymbols *seen) {
  MlSymbol *own = ml_type_of(sort);
  if (own == type) return true;
  vec_each (argument, &fo_sort_head(sort)->arguments)
    if (holds(checker, *argument, type, seen)) return true;
  if (!own || own->flags & ML_IS_USED || ml_symbols_have(seen, own)) return false;
  vec_push(checker->arena, seen, own);
  vec_each (constructor, &own->constructors)
    vec_each (field, &(*constructor)->parameters)
      if (holds(checker, (*field)->sort, type, seen)) return true;
  return false;
}

static bool has_in_domain(WhyChecker *checker, FoSort *sort, const MlSymbol *type, FoSort *variable,
                          FoSorts *seen);

// Whether a value of the sort may have that argument of the sort left of an arrow.
static bool is_domain(WhyChecker *checker, const FoSort *sort, int index, FoSorts *seen) {
  const MlSymbol *type = sort->type->origin;
  if (!type) return index == 0;
  FoSort *parameter = type->variables.items[index];
  int known = seen->count;
  fo_sort_variables(checker->logic, parameter, seen);
  for (int i = 0; seen->count > known && i < type->constructors.count; i++)
    vec_each (field, &type->constructors.items[i]->parameters)
      if (has_in_domain(checker, (*field)->sort, NULL, parameter, seen)) return true;
  return false;
}

// Looks for the type, or if that is NULL for the variable. `seen` has the parameters of types that
// were searched for.
static bool has_in_domain(WhyChecker *checker, FoSort *sort, const MlSymbol *type, FoSort *variable,
                          FoSorts *seen) {
  sort = fo_sort_head(sort);
  for (int i = 0; i < sort->arguments.count; i++) {
    FoSort *argument = sort->arguments.items[i];
    bool is_there = type ? holds(checker, argument, type, &(MlSymbols){0})
                         : fo_sort_contains(argument, variable);
    if (is_there && (is_domain(checker, sort, i, seen) ||
                     has_in_domain(checker, argument, type, variable, seen)))
      return true;
  }
  return false;
}

static bool is_inhabited(WhyChecker *checker, FoSort *sort, int depth, int *steps) {
  const MlSymbol *type = ml_type_of(sort);
  if (fo_sort_head(sort)->type == checker->logic->map)
    return is_inhabited(checker, fo_sort_head(sort)->arguments.items[1], depth, steps);
  if (!type || !type->constructors.count || (type->flags & ML_IS_USED && !type->variables.count))
    return true;
  vec_each (constructor, &type->constructors) {
    bool can_build = depth > 0 && --*steps > 0;
    vec_each (field, &(*constructor)->parameters)
      can_build = can_build && is_inhabited(checker, ml_field_sort(checker->logic, *field, sort),
                                            depth - 1, steps);
    if (can_build) return true;
  }
  return false;
}

static void check_recursion(WhyChecker *checker, const MlNode *node) {
  MlSymbol *type = node->symbol;
  vec_each (constructor, &type->constructors)
    vec_each (field, &(*constructor)->parameters) {
      if (holds(checker, (*field)->sort, type, &(MlSymbols){0})) type->flags |= ML_IS_RECURSIVE;
      if (has_in_domain(checker, (*field)->sort, type, NULL, &(FoSorts){0}))
        why_fail(checker, *field, "'%s' cannot occur left of an arrow in its own definition",
                 type->name);
    }
  if (type->flags & ML_IS_RECURSIVE && type->flags & (ML_IS_MUTABLE | ML_IS_OPAQUE))
    why_fail(checker, node, "a recursive type cannot be mutable or private, or have an invariant");
  bool has_value = !(type->flags & ML_IS_RECURSIVE);
  for (int depth = 1; !has_value && depth <= DEEPEST_TYPE; depth++)
    has_value = is_inhabited(checker, type->sort, depth, &(int){MOST_STEPS});
  if (!has_value) why_fail(checker, node, "the type '%s' has no finite value", type->name);
}

// The invariants speak of the fields as variables, which become the node's items.
static void type_invariants(WhyChecker *checker, MlNode *node, MlSymbols fields) {
  enter(checker, node);
  node->items = (MlNodes){0};
  vec_each (field, &fields) {
    MlNode *binder = why_binder(checker->arena, (*field)->position, (*field)->name);
    why_variable(checker, binder)->sort->link =
        ml_field_sort(checker->logic, *field, node->symbol->sort);
    binder->symbol->owner = *field;
    vec_push(checker->arena, &node->items, binder);
  }
  checker->in_logic = true, checker->in_program = false;
  why_bind_variables(checker, node->items);
  checker->constrained = node->symbol;
  vec_each (clause, &node->clauses) why_type_as(checker, (*clause)->a, checker->logic->boolean);
  checker->constrained = NULL;
  checker->locals = NULL;
  checker->in_logic = false, checker->in_program = true;
  unsigned flags = node->symbol->flags;
  node->symbol->flags &= ~ML_IS_PRIVATE;
  if (node->b) why_type_as(checker, node->b, node->symbol->sort);
  node->symbol->flags = flags;
  why_finish(checker, node);
}

static void refine_record(WhyChecker *checker, MlNode *node, const WhyReplacement *replacement) {
  MlSymbols fields = {0};
  vec_each (binder, &node->a->items.items[0]->items) {
    MlSymbol *field = field_named(ml_fields_of(node->symbol->sort), (*binder)->name);
    if (!field || (field->flags ^ (*binder)->flags) & ML_IS_MUTABLE ||
        !fo_sort_equal(ml_field_sort(checker->logic, field, node->symbol->sort),
                       closed_sort(checker, node, (*binder)->a)))
      why_fail(checker, replacement, "what replaces '%s' needs the same field '%s'", node->name,
               (*binder)->name);
    field->flags |= ML_IS_REFINEMENT;
    export_member(checker, field, WHY_VALUES, replacement);
    vec_push(checker->arena, &fields, field);
  }
  node->b = NULL;
  node->flags |= ML_IS_REFINEMENT;
  type_invariants(checker, node, fields);
}

static const WhyReplacement *introduce(WhyChecker *checker, MlNode *node) {
  MlSymbol *type = node->symbol = why_symbol(checker, ML_SYMBOL_TYPE, node->name, node->position);
  type->definition = node;
  type->flags =
      node->flags | (node->flags & ML_IS_PRIVATE || node->clauses.count ? ML_IS_OPAQUE : 0);
  checker->type_variables = (FoSorts){0};
  vec_each (variable, &node->items) why_sort(checker, *variable);
  type->variables = checker->type_variables;
  if (type->variables.count != node->items.count)
    why_fail(checker, node, "a type variable is given twice");
  bool is_record = node->a && node->a->kind == ML_CONSTRUCTORS && !node->a->items.items[0]->name;
  if (!is_record && (node->clauses.count || node->b))
    why_fail(checker, node, "only a record can have an invariant");
  const WhyReplacement *replacement = why_number(checker, type);
  if (replacement) {
    const MlSymbol *other = replacement->symbol;
    if ((node->a && !(node->flags & ML_IS_PRIVATE)) ||
        other->variables.count != type->variables.count)
      why_fail(checker, replacement, "'%s' is defined, or takes another number of arguments",
               node->name);
    type->sort = fo_sort_instantiate(checker->logic, other->sort,
                                     (FoInstance){other->variables, type->variables});
  } else if (!node->a || node->a->kind >= ML_CONSTRUCTORS) {
    FoType *data = fo_type_new(checker->logic, node->name);
    data->parameters = type->variables, data->origin = type;
    data->path = ml_path(checker->arena, checker->context.module, node->name);
    type->sort = fo_sort(checker->logic, data, type->variables);
  }
  why_export(checker, node, WHY_TYPES, type, replacement);
  return replacement;
}

void why_declare_types(WhyChecker *checker, MlNode *group) {
  VEC(const WhyReplacement *) replacements = {0};
  vec_each (node, &group->items) vec_push(checker->arena, &replacements, introduce(checker, *node));
  vec_each (node, &group->items)
    if (!(*node)->symbol->sort) (*node)->symbol->sort = closed_sort(checker, *node, (*node)->a);
  for (int i = 0; i < group->items.count; i++) {
    MlNode *node = group->items.items[i];
    if (!node->a || replacements.items[i]) continue;
    if (node->a->kind == ML_RANGE || node->a->kind == ML_FLOAT) define_numbers(checker, node);
    if (node->a->kind != ML_CONSTRUCTORS) continue;
    vec_each (constructor, &node->a->items) define_constructor(checker, node, *constructor);
    vec_each (field, &node->symbol->constructors.items[0]->parameters)
      if ((*field)->name && node->a->items.count > 1) add_projection(checker, node->symbol, *field);
  }
  vec_each (node, &group->items) check_recursion(checker, *node);
  for (int i = 0; i < group->items.count; i++) {
    MlNode *node = group->items.items[i];
    node->symbol->flags |= ML_IS_USED;
    if (replacements.items[i] && node->a) refine_record(checker, node, replacements.items[i]);
    else if (node->clauses.count || node->b)
      type_invariants(checker, node, ml_fields_of(node->symbol->sort));
    why_emit(checker, node, replacements.items[i]);
  }
}
