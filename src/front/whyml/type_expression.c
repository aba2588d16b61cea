#include "front/whyml/checker.h"

void why_type_as(WhyChecker *checker, MlNode *node, FoSort *sort) {
  why_type(checker, node);
  why_coerce(checker, node, sort);
}

static FoSort *retype(WhyChecker *checker, MlNode *node, const MlNode *replacement) {
  *node = *replacement;
  return why_type(checker, node);
}

static FoSort *type_constructor(WhyChecker *checker, MlNode *node, MlSymbol *constructor) {
  const MlSymbol *type = constructor->owner;
  if (checker->in_logic && type->flags & ML_IS_OPAQUE)
    why_fail(checker, node, "the logic cannot build a '%s', which is private or has an invariant",
             type->name);
  if (type->flags & ML_IS_PRIVATE) why_fail(checker, node, "the type '%s' is private", type->name);
  node->kind = ML_NAME, node->symbol = constructor;
  return why_type(checker, node);
}

static FoSort *type_record(WhyChecker *checker, MlNode *node) {
  Arena *arena = checker->arena;
  MlNode *base = node->a, *record = arena_copy(arena, node, sizeof *node);
  MlSymbol *constructor = why_order_fields(checker, record);
  const char *name = arena_format(arena, "'record%d", ++checker->logic->last_id);
  for (int i = 0; i < record->items.count; i++) {
    MlSymbol *field = constructor->parameters.items[i];
    if (record->items.items[i]) continue;
    if (!base) why_fail(checker, node, "the field '%s' has no value", field->name);
    MlNode *whole = why_name(arena, node->position, name, NULL, NULL);
    record->items.items[i] = why_name(arena, node->position, field->name, whole, NULL);
    record->items.items[i]->symbol = field;
  }
  record->a = NULL, record->kind = ML_TUPLE, record->symbol = constructor;
  return retype(checker, node,
                base ? why_let(arena, why_binder(arena, node->position, name), base, record)
                     : record);
}

static FoSort *join_branches(WhyChecker *checker, MlNodes branches) {
  FoSort *sort = branches.items[0]->sort;
  vec_each (branch, &branches) sort = why_wider(checker, sort, (*branch)->sort);
  vec_each (branch, &branches) why_coerce(checker, *branch, sort);
  return sort;
}

static MlSymbol *find_exception(WhyChecker *checker, const MlNode *name) {
  MlSymbol *exception = why_find(checker, NULL, name, WHY_EXCEPTIONS,
                                 g_ascii_islower(*name->name) ? "target for" : "exception");
  exception->flags |= ML_IS_USED;
  return exception;
}

// `let g = f a in ...`, where f takes more arguments, defines a function.
static FoSort *type_partial_call(WhyChecker *checker, MlNode *node, const MlSymbol *callee) {
  Arena *arena = checker->arena;
  MlNode *function = node->a,
         *whole = ml_node(arena, ML_DEFINE, node->position, node->items.items[0]->b, NULL);
  vec_push(arena, &whole->items, function);
  vec_each (argument, &function->items) {
    const char *name = arena_format(arena, "'argument%d", ++checker->logic->last_id);
    whole = why_let(arena, why_binder(arena, node->position, name), *argument, whole);
    *argument = why_name(arena, node->position, name, NULL, NULL);
  }
  why_expand(checker, function, callee);
  function->name = node->items.items[0]->a->name;
  function->flags = ML_IS_SHORTHAND | (node->items.items[0]->a->flags & ML_IS_GHOST);
  return retype(checker, node, whole);
}

static FoSort *type_match(WhyChecker *checker, MlNode *node) {
  const MlNode *only =
      ml_child_count(node) == 4 && node->items.count ? node->items.items[0]->a : NULL;
  const MlSymbol *callee = only && only->kind == ML_BINDER && only->name && !only->b
                               ? why_short_call(checker, node->a)
                               : NULL;
  if (callee) return type_partial_call(checker, node, callee);
  const WhyBinding *locals = checker->locals;
  MlNodes branches = {0};
  why_type(checker, node->a);
  if (!node->items.count) vec_push(checker->arena, &branches, node->a);
  for (int i = 3; i < ml_child_count(node); i++) {
    MlNode *item = ml_child(node, i);
    if (item->c) item->symbol = find_exception(checker, item->c);
    why_type_pattern(checker, item->a, item->c ? item->symbol->sort : node->a->sort);
    why_type(checker, item->b);
    vec_push(checker->arena, &branches, item->b);
    checker->locals = locals;
  }
  if (checker->in_logic && !ml_cases_are_exhaustive(checker->arena, node->items))
    why_fail(checker, node, "these cases do not cover every value");
  return join_branches(checker, branches);
}

static FoSort *type_lambda(WhyChecker *checker, MlNode *node) {
  why_type_signature(checker, node, ML_SYMBOL_ROUTINE);
  why_type_function(checker, node);
  FoSort *sort = node->symbol->sort;
  for (int i = node->items.count - 1; i >= 0; i--)
    sort = fo_sort_map(checker->logic, node->items.items[i]->sort, sort);
  return sort;
}

static void type_loop(WhyChecker *checker, MlNode *node) {
  FoSort *unit = why_unit(checker);
  const WhyBinding *locals = checker->locals;
  if (node->kind == ML_WHILE) {
    why_type_as(checker, node->a, checker->logic->boolean);
  } else {
    why_type_as(checker, node->c, why_type(checker, node->a));
    why_type_pattern(checker, node->items.items[1], checker->logic->integer);
  }
  vec_each (clause, &node->clauses) why_defer(checker, *clause);
  checker->locals = locals;
  if (node->kind == ML_FOR) {
    why_type_pattern(checker, node->items.items[0], node->a->sort);
    // In the body's assertions too, the index is an integer.
    const MlSymbol *index = node->items.items[1]->symbol;
    if (index->name) why_bind_local(checker, index->name, WHY_LOGIC, node->items.items[1]->symbol);
  }
  why_type_jump_target(checker, &node->b, "continue", node->name, unit);
}

static FoSort *type_breakable(WhyChecker *checker, MlNode *node) {
  if (node->flags & ML_IS_JUMP) {
    type_loop(checker, node);
  } else {
    MlNode *loop = arena_copy(checker->arena, node, sizeof *node);
    loop->flags |= ML_IS_JUMP;
    why_type_jump_target(checker, &loop, "break", node->name, why_unit(checker));
    *node = *loop;
  }
  return why_unit(checker);
}

static FoSort *type_cast(WhyChecker *checker, MlNode *node) {
  FoSort *sort = why_sort(checker, node->b);
  *node = *node->a;
  const MlSymbol *type = ml_type_of(sort);
  if ((node->kind == ML_INTEGER || node->kind == ML_REAL) && type && type->literal &&
      (node->kind == ML_REAL) == (type->definition->a->kind == ML_FLOAT))
    return sort;
  why_type_as(checker, node, sort);
  return sort;
}

static FoSort *type_integer(WhyChecker *checker, const MlNode *node) {
  if (checker->in_logic || !checker->context.has_ranges) return checker->logic->integer;
  MlNode *literal = arena_copy(checker->arena, node, sizeof *node);
  vec_push(checker->arena, &checker->literals, literal);
  return literal->sort = why_unknown(checker);
}

static FoSort *type_pure(WhyChecker *checker, MlNode *term) {
  checker->in_logic = true;
  why_type(checker, term);
  checker->in_logic = false;
  return term->sort;
}

static FoSort *infer(WhyChecker *checker, MlNode *node) {
  FoSort *boolean = checker->logic->boolean;
  switch (node->kind) {
  case ML_NAME: why_type_name(checker, node); return node->sort;
  case ML_APPLY: {
    MlNode *argument = node->b;
    retype(checker, node, node->a);
    why_type_apply(checker, node, argument);
    return node->sort;
  }
  case ML_OPEN: why_open(checker, node); return retype(checker, node, node->a);
  case ML_CAST: return type_cast(checker, node);
  case ML_TUPLE:
    return type_constructor(checker, node,
                            node->symbol ? node->symbol : why_tuple(checker, node->items.count));
  case ML_RECORD: return type_record(checker, node);
  case ML_INTEGER: return type_integer(checker, node);
  case ML_REAL: return checker->logic->real;
  case ML_STRING: return checker->string;
  case ML_FORALL:
  case ML_EXISTS:
    why_bind_variables(checker, node->items);
    why_type_as(checker, node->a, boolean);
    vec_each (trigger, &node->clauses)
      vec_each (item, &(*trigger)->items) why_type(checker, *item);
    return boolean;
  case ML_AT:
    if (node->name) node->symbol = why_find(checker, NULL, node, WHY_LABELS, "label");
    else if (!checker->in_program) why_fail(checker, node, "'old' has a meaning only in a program");
    return why_type(checker, node->a);
  case ML_IF:
    why_type_as(checker, node->a, boolean);
    why_type(checker, node->b);
    why_type(checker, node->c);
    return join_branches(checker, (MlNodes){(MlNode *[]){node->b, node->c}, 2, 2});
  case ML_MATCH: return type_match(checker, node);
  case ML_FUNCTION: return type_lambda(checker, node);
  case ML_BLOCK: return type_lambda(checker, node);
  case ML_DEFINE: why_type_definitions(checker, node); return why_type(checker, node->a);
  case ML_SEQUENCE:
    for (int i = 0; i < node->items.count - 1; i++)
      why_type_as(checker, node->items.items[i], why_unit(checker));
    return why_type(checker, *vec_last(&node->items));
  case ML_ASSIGN:
    for (int i = 0; i < node->items.count; i++)
      why_type_as(checker, node->clauses.items[i], why_type(checker, node->items.items[i]));
    return why_unit(checker);
  case ML_WHILE:
  case ML_FOR: return type_breakable(checker, node);
  case ML_RAISE:
    node->symbol = find_exception(checker, node->c);
    why_type_as(checker, node->a, node->symbol->sort);
    return why_unknown(checker);
  case ML_EXCEPTION:
    node->symbol = why_symbol(checker, ML_SYMBOL_EXCEPTION, node->name, node->position);
    node->symbol->sort = why_sort(checker, node->b);
    node->symbol->mask = why_mask(node->b);
    node->b = NULL;
    why_bind_local(checker, node->name, WHY_EXCEPTIONS, node->symbol);
    return why_type(checker, node->a);
  case ML_LABEL:
    node->symbol = why_symbol(checker, ML_SYMBOL_LABEL, node->name, node->position);
    why_bind_local(checker, node->name, WHY_LABELS, node->symbol);
    return why_type(checker, node->a);
  case ML_GHOST: return why_type(checker, node->a);
  case ML_PURE: return type_pure(checker, node->a);
  case ML_ABSURD: return why_unknown(checker);
  case ML_ASSERT:
  case ML_ASSUME:
  case ML_CHECK: {
    // The node may yet be moved, so what waits is a copy with the same formula.
    why_defer(checker, arena_copy(checker->arena, node, sizeof *node));
    return why_unit(checker);
  }
  default: // constants and connectives
    if (node->a) why_type_as(checker, node->a, boolean);
    if (node->b) why_type_as(checker, node->b, boolean);
    return boolean;
  }
}

FoSort *why_type(WhyChecker *checker, MlNode *node) {
  const WhyBinding *locals = checker->locals;
  node->sort = infer(checker, node);
  why_limit_sort(checker, node->position, node->sort);
  checker->locals = locals;
  return node->sort;
}
