// Functions and their contracts, and the end of a declaration's inference.
#include "front/whyml/checker.h"

#include <gmp.h>

MlMask why_mask(const MlNode *type) {
  if (type->flags & ML_IS_GHOST) return ML_ALL_GHOST;
  MlMask mask = 0;
  for (int i = 0; type->kind == ML_TUPLE && i < type->items.count; i++)
    if (why_mask(type->items.items[i])) mask |= (MlMask)1 << i;
  return mask;
}

void why_defer(WhyChecker *checker, MlNode *clause) {
  vec_push(checker->arena, &checker->deferred, (WhyDeferred){clause, checker->locals});
}

void why_type_jump_target(WhyChecker *checker, MlNode **body, const char *keyword,
                          const char *label, FoSort *sort) {
  MlSymbol *target = why_symbol(checker, ML_SYMBOL_EXCEPTION, keyword, (*body)->position);
  target->sort = sort, target->flags = ML_IS_JUMP;
  why_bind_local(checker, g_intern_string(keyword), WHY_EXCEPTIONS, target);
  if (label) why_bind_local(checker, why_jump_name(keyword, label), WHY_EXCEPTIONS, target);
  why_type_as(checker, *body, sort);
  if (!(target->flags & ML_IS_USED)) return;
  *body = ml_node(checker->arena, ML_CATCH, (*body)->position, *body, NULL);
  (*body)->symbol = target, (*body)->sort = sort;
}

void why_type_signature(WhyChecker *checker, MlNode *function, MlSymbolKind kind) {
  MlSymbol *symbol = function->symbol =
      why_symbol(checker, kind, function->name, function->position);
  symbol->flags = function->flags & ~ML_IS_ENCLOSED;
  if (function->kind == ML_FUNCTION) symbol->definition = function;
  if (ml_clause(function, ML_DIVERGES)) symbol->flags |= ML_IS_DIVERGENT;
  why_limit_variables(checker, function->position, function->items.count);
  vec_each (binder, &function->items)
    vec_push(checker->arena, &symbol->parameters, why_variable(checker, *binder));
  symbol->sort = function->a ? why_sort(checker, function->a) : why_unknown(checker);
  symbol->mask = function->a ? why_mask(function->a) : 0;
  function->a = NULL;
}

static void defer_clause(WhyChecker *checker, const MlNode *function, MlNode *clause) {
  const WhyBinding *locals = checker->locals;
  FoSort *sort = function->symbol->sort;
  if (clause->kind == ML_RAISES) {
    clause->c->symbol = why_find(checker, NULL, clause->c, WHY_EXCEPTIONS, "exception");
    sort = clause->c->symbol->sort;
  }
  if (clause->kind == ML_ALIAS) clause->name = g_intern_string("result");
  if (clause->kind == ML_ENSURES || clause->kind == ML_RAISES || clause->kind == ML_ALIAS) {
    clause->symbol = why_symbol(checker, ML_SYMBOL_VARIABLE, clause->name, clause->position);
    clause->symbol->sort = sort;
    if (clause->name) why_bind_local(checker, clause->name, WHY_VALUES, clause->symbol);
  }
  if (clause->kind == ML_ALIAS && function->c)
    why_type_pattern(checker, clause->c = ml_node_copy(checker->arena, function->c), sort);
  why_defer(checker, clause);
  checker->locals = locals;
}

void why_type_function(WhyChecker *checker, MlNode *function) {
  const WhyBinding *locals = checker->locals;
  why_bind_variables(checker, function->items);
  vec_each (clause, &function->clauses) defer_clause(checker, function, *clause);
  function->c = NULL;
  if (function->b && (checker->in_logic || function->kind == ML_BLOCK)) {
    why_type_as(checker, function->b, function->symbol->sort);
  } else if (function->b) {
    // No jump leaves a function.
    for (const WhyBinding *local = locals; local; local = local->next)
      if (local->classes == WHY_EXCEPTIONS && local->symbol && local->symbol->flags & ML_IS_JUMP)
        why_bind_local(checker, local->name, WHY_EXCEPTIONS, NULL);
    why_type_jump_target(checker, &function->b, "return", NULL, function->symbol->sort);
  }
  checker->locals = locals;
}

static FoSorts signature_variables(WhyChecker *checker, const MlSymbol *function) {
  FoSorts variables = {0};
  vec_each (parameter, &function->parameters)
    fo_sort_variables(checker->logic,
                      why_limit_sort(checker, function->position, (*parameter)->sort), &variables);
  fo_sort_variables(checker->logic, why_limit_sort(checker, function->position, function->sort),
                    &variables);
  return variables;
}

void why_generalise(WhyChecker *checker, MlSymbol *function) {
  function->variables = signature_variables(checker, function);
  vec_each (variable, &function->variables)
    if (!(*variable)->name) (*variable)->name = "'_";
}

// Makes a function generic in the type variables that it is the first to name. One that calls
// itself at other types must state all of its own.
static void generalise_named(WhyChecker *checker, MlSymbol *function, int first,
                             bool must_be_stated) {
  FoSorts variables = signature_variables(checker, function), own = {0};
  vec_each (variable, &variables) {
    if (!(*variable)->name && must_be_stated) return;
    for (int i = first; i < checker->type_variables.count; i++)
      if (checker->type_variables.items[i] == *variable) vec_push(checker->arena, &own, *variable);
  }
  function->variables = own;
}

static void bind_functions(WhyChecker *checker, const MlNode *group, bool are_defined) {
  vec_each (function, &group->items)
    why_bind_local(checker, (*function)->name,
                   are_defined && (*function)->flags & ML_IS_LOGICAL ? WHY_VALUES : WHY_PROGRAM,
                   (*function)->symbol);
}

static void check_variants(WhyChecker *checker, const MlNode *group) {
  const MlNode *first = ml_clause(group->items.items[0], ML_VARIANT);
  vec_each (function, &group->items) {
    const MlNode *variant = ml_clause(*function, ML_VARIANT);
    if (!variant != !first)
      why_fail(checker, *function, "all functions of a recursive group need a variant, or none");
    if (variant && (variant->b ? variant->b->name : NULL) != (first->b ? first->b->name : NULL))
      why_fail(checker, variant,
               "the variants of a recursive group must start with the same order");
  }
}

void why_type_definitions(WhyChecker *checker, MlNode *group) {
  const WhyBinding *outer = checker->locals;
  int first = checker->type_variables.count;
  vec_each (function, &group->items) why_type_signature(checker, *function, ML_SYMBOL_ROUTINE);
  if (group->flags & ML_IS_RECURSIVE) {
    check_variants(checker, group);
    vec_each (function, &group->items) generalise_named(checker, (*function)->symbol, first, true);
    bind_functions(checker, group, false);
  }
  vec_each (function, &group->items) why_type_function(checker, *function);
  vec_each (function, &group->items) generalise_named(checker, (*function)->symbol, first, false);
  for (const WhyBinding *local = outer; local; local = local->next)
    for (int i = first; local->symbol && local->symbol->sort && i < checker->type_variables.count;
         i++)
      if (fo_sort_contains(local->symbol->sort, checker->type_variables.items[i]))
        why_fail(checker, group, "the type variable %s escapes into the type of '%s'",
                 checker->type_variables.items[i]->name, local->name);
  if (outer) checker->type_variables.count = first;
  bind_functions(checker, group, true);
}

static void type_clause(WhyChecker *checker, MlNode *clause) {
  FoLogic *logic = checker->logic;
  vec_each (item, &clause->items) why_type(checker, *item);
  if (clause->kind == ML_ALIAS) {
    why_type_as(checker, clause->b, why_type(checker, clause->a));
  } else if (clause->kind == ML_VARIANT) {
    FoSort *sort = why_type(checker, clause->a);
    if (clause->b)
      why_type_as(checker, clause->b,
                  fo_sort_map(logic, sort, fo_sort_map(logic, sort, logic->boolean)));
  } else if (clause->a) {
    why_type_as(checker, clause->a, logic->boolean);
  }
}

bool why_is_at_most(const char *low, const char *high) {
  mpz_t a, b;
  mpz_init_set_str(a, low, 10);
  mpz_init_set_str(b, high, 10);
  bool holds = mpz_cmp(a, b) <= 0;
  mpz_clears(a, b, NULL);
  return holds;
}

// The bounds of the node's type, or NULL for int.
static const MlNode *require_integer(WhyChecker *checker, const MlNode *node) {
  const MlSymbol *type = ml_type_of(node->sort);
  if (type && type->literal && type->definition->a->kind == ML_RANGE) return type->definition->a;
  why_unify(checker, node, node->sort, checker->logic->integer);
  return NULL;
}

static void settle(WhyChecker *checker, MlNode *node) {
  if (!node) return;
  for (int i = 0; i < ml_child_count(node); i++) settle(checker, ml_child(node, i));
  if (node->sort) why_limit_sort(checker, node->position, node->sort); // it may have grown since
  if (node->kind == ML_SEQUENCE && node->items.count == 1 && node->sort)
    *node = *node->items.items[0];
  if (node->kind == ML_FUNCTION && node->symbol) node->symbol->definition = node;
  if (node->kind == ML_CALL && !node->instance.count) node->instance = node->symbol->variables;
  if (node->kind == ML_FOR) require_integer(checker, node->a);
  const MlNode *range =
      node->kind == ML_INTEGER && node->sort ? require_integer(checker, node) : NULL;
  if (range &&
      !(why_is_at_most(range->a->name, node->name) && why_is_at_most(node->name, range->b->name)))
    why_fail(checker, node, "%s is outside the type %s", node->name,
             fo_sort_text(checker->logic, node->sort));
}

void why_finish(WhyChecker *checker, MlNode *declaration) {
  why_resolve_overloads(checker);
  vec_each (literal, &checker->literals)
    if (!fo_sort_head((*literal)->sort)->type)
      why_fail(checker, *literal,
               "the type of this number is ambiguous; write it, as in (%s : int)",
               (*literal)->name);
  checker->in_logic = true;
  vec_each (deferred, &checker->deferred) {
    checker->locals = deferred->locals;
    type_clause(checker, deferred->clause);
  }
  if (declaration->kind == ML_DEFINE)
    vec_each (function, &declaration->items) why_generalise(checker, (*function)->symbol);
  settle(checker, declaration);
  checker->deferred.count = checker->literals.count = 0;
  checker->locals = NULL;
}
