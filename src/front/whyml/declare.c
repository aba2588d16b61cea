// Declarations of logic symbols, propositions and programs.
#include "front/whyml/checker.h"

static void replace_logic(WhyChecker *checker, const MlNode *function,
                          const WhyReplacement *replacement) {
  const MlSymbol *own = function->symbol, *other = replacement->symbol;
  if (function->b || function->clauses.count)
    why_fail(checker, replacement, "'%s' is defined, so it cannot be replaced", own->name);
  MlNode call = {0};
  FoInstance instance = why_instantiate(checker, &call, replacement->symbol);
  bool fits =
      own->parameters.count == other->parameters.count && fo_sort_unify(call.sort, own->sort);
  for (int i = 0; fits && i < own->parameters.count; i++)
    fits = fo_sort_unify(
        fo_sort_instantiate(checker->logic, other->parameters.items[i]->sort, instance),
        own->parameters.items[i]->sort);
  if (!fits)
    why_fail(checker, replacement, "'%s' does not have the type of '%s'", other->name, own->name);
  why_export(checker, function, WHY_LOGIC, replacement->symbol, replacement);
}

static bool mentions(const MlNode *node, const MlNode *group) {
  if (!node) return false;
  vec_each (function, &group->items)
    if (node->kind == ML_CALL && node->symbol == (*function)->symbol) return true;
  for (int i = 0; i < ml_child_count(node); i++)
    if (mentions(ml_child(node, i), group)) return true;
  return false;
}

// Whether the formula can only become truer as the group's predicates do.
static bool is_monotone(const MlNode *node, const MlNode *group, bool is_positive) {
  switch (node->kind) {
  case ML_AND:
  case ML_OR:
    return is_monotone(node->a, group, is_positive) && is_monotone(node->b, group, is_positive);
  case ML_IMPLIES:
    return is_monotone(node->a, group, !is_positive) && is_monotone(node->b, group, is_positive);
  case ML_NOT: return is_monotone(node->a, group, !is_positive);
  case ML_FORALL:
  case ML_EXISTS: return is_monotone(node->a, group, is_positive);
  case ML_IF:
    return !mentions(node->a, group) && is_monotone(node->b, group, is_positive) &&
           is_monotone(node->c, group, is_positive);
  case ML_MATCH:
    vec_each (item, &node->items)
      if (!is_monotone((*item)->b, group, is_positive)) return false;
    return !mentions(node->a, group);
  case ML_CALL:
    vec_each (item, &node->items)
      if (mentions(*item, group)) return false;
    return is_positive || !mentions(node, group);
  default: return !mentions(node, group);
  }
}

static void check_rule(WhyChecker *checker, const MlNode *group, const MlSymbol *predicate,
                       const MlNode *node) {
  for (;;) {
    bool is_let = node->kind == ML_MATCH && node->items.items[0]->a->kind == ML_BINDER &&
                  !node->items.items[0]->a->b;
    if (node->kind == ML_IMPLIES && !is_monotone(node->a, group, true))
      why_fail(checker, node->a, "an inductive predicate occurs negatively in this premise");
    if (node->kind == ML_FORALL) node = node->a;
    else if (node->kind == ML_IMPLIES) node = node->b;
    else if (is_let && !mentions(node->a, group)) node = node->items.items[0]->b;
    else break;
  }
  bool fits = node->kind == ML_CALL && node->symbol == predicate && is_monotone(node, group, true);
  for (int i = 0; fits && i < node->instance.count; i++)
    fits = fo_sort_unify(node->instance.items[i], predicate->variables.items[i]);
  if (!fits)
    why_fail(checker, node, "a rule must conclude '%s', at the types of its declaration",
             predicate->name);
}

static void declare_logic(WhyChecker *checker, MlNode *group) {
  MlNodes own = {0};
  vec_each (item, &group->items) {
    MlNode *function = *item;
    bool is_predicate = !function->a;
    if (function->a && function->b)
      function->b = ml_node(checker->arena, ML_CAST, function->b->position, function->b,
                            ml_node_copy(checker->arena, function->a));
    why_type_signature(checker, function, ML_SYMBOL_LOGIC);
    if (is_predicate) function->symbol->sort = checker->logic->boolean;
    why_generalise(checker, function->symbol);
    const WhyReplacement *replacement = why_number(checker, function->symbol);
    if (replacement) {
      replace_logic(checker, function, replacement);
      continue;
    }
    why_give_meaning(checker, function->symbol);
    why_export(checker, function, WHY_LOGIC, function->symbol, NULL);
    vec_push(checker->arena, &own, function);
  }
  group->items = own;
  vec_each (function, &own) {
    if (group->kind == ML_LOGIC) why_type_function(checker, *function);
    vec_each (rule, &(*function)->clauses) {
      why_type_as(checker, (*rule)->a, checker->logic->boolean);
      check_rule(checker, group, (*function)->symbol, (*rule)->a);
    }
    if (mentions((*function)->b, group)) group->flags |= ML_IS_RECURSIVE;
  }
  why_finish(checker, group);
  if (group->flags & ML_IS_RECURSIVE && !ml_recursion_is_structural(checker->arena, own))
    why_fail(checker, own.items[0],
             "'%s' may not terminate: its recursion is not on parts of its arguments",
             own.items[0]->name);
  why_emit(checker, group, NULL);
}

static void declare_proposition(WhyChecker *checker, MlNode *node) {
  node->symbol = why_symbol(checker, ML_SYMBOL_PROPOSITION, node->name, node->position);
  why_type_as(checker, node->a, checker->logic->boolean);
  why_finish(checker, node);
  why_export(checker, node, WHY_PROPOSITIONS, node->symbol, NULL);
  why_number_proposition(checker, node);
  vec_push(checker->arena, &checker->context.module->declarations, node);
}

// A replaced `val` keeps its contract, and calls its replacement.
static void refine_function(WhyChecker *checker, MlNode *function,
                            const WhyReplacement *replacement) {
  if (function->b)
    why_fail(checker, replacement, "'%s' is defined, so it cannot be replaced", function->name);
  if (function->flags & ML_IS_LOGICAL && !replacement->symbol->logical)
    why_fail(checker, replacement, "'%s' must be replaced by a function of the logic",
             function->name);
  function->flags = (function->flags & ~ML_IS_ASSUMED) | ML_IS_REFINEMENT;
  function->position = replacement->position;
  function->b =
      why_name(checker->arena, replacement->position, replacement->symbol->name, NULL, NULL);
  function->b->symbol = replacement->symbol;
  if (replacement->kind == ML_LOGIC) function->b->flags = ML_IS_LOGICAL;
  vec_each (binder, &function->items) {
    if (!(*binder)->name)
      (*binder)->name =
          g_intern_string(arena_format(checker->arena, "'parameter%d", function->b->items.count));
    MlNode *argument = why_name(checker->arena, replacement->position, (*binder)->name, NULL, NULL);
    argument->flags = (*binder)->flags & ML_IS_REFERENCE;
    vec_push(checker->arena, &function->b->items, argument);
  }
}

// The library writes many of Why3's logical symbols as ghost functions, for their contracts. They
// must not hide the user's program functions, and programs can still call them through the logic.
static unsigned classes_of(const WhyChecker *checker, const MlSymbol *function) {
  if (!function->logical) return WHY_PROGRAM;
  const WhyFile *file = ((const WhyMembers *)checker->context.source->members)->file;
  bool is_logic = file->is_builtin && function->flags & ML_IS_GHOST && *function->name != '[';
  return is_logic ? WHY_LOGIC : WHY_VALUES;
}

static void declare_functions(WhyChecker *checker, MlNode *group) {
  const WhyReplacement *replacement = NULL;
  Ints ordinals = {0};
  vec_each (function, &group->items) {
    MlSymbol numbered = {0};
    replacement = why_number(checker, &numbered);
    if (replacement) refine_function(checker, *function, replacement);
    vec_push(checker->arena, &ordinals, numbered.ordinal);
  }
  why_type_definitions(checker, group);
  why_finish(checker, group);
  for (int i = 0; i < group->items.count; i++) {
    MlSymbol *symbol = group->items.items[i]->symbol;
    symbol->ordinal = ordinals.items[i];
    symbol->flags |= ML_IS_GLOBAL;
    if (symbol->flags & ML_IS_LOGICAL) why_give_meaning(checker, symbol);
    why_export(checker, group->items.items[i], classes_of(checker, symbol), symbol, replacement);
  }
  why_emit(checker, group, replacement);
}

// For exceptions and variables, which are replaced only by their like.
static void export_or_replace(WhyChecker *checker, MlNode *declaration, const MlNode *named,
                              unsigned classes) {
  MlSymbol *symbol = named->symbol;
  FoSorts variables = {0};
  fo_sort_variables(checker->logic, symbol->sort, &variables);
  if (variables.count)
    why_fail(checker, named, "the type of '%s' must not have variables", named->name);
  symbol->flags |= ML_IS_GLOBAL;
  const WhyReplacement *replacement = why_number(checker, symbol);
  if (replacement) {
    const MlNode *value = declaration->a;
    if (replacement->symbol->kind != symbol->kind ||
        !fo_sort_equal(replacement->symbol->sort, symbol->sort) ||
        (replacement->symbol->flags ^ symbol->flags) & ML_IS_REFERENCE ||
        (value && (value->kind != ML_BLOCK || value->b || value->clauses.count)))
      why_fail(checker, replacement, "'%s' cannot be replaced by '%s'", named->name,
               replacement->symbol->name);
    symbol = replacement->symbol;
  }
  if (named->name) why_export(checker, named, classes, symbol, replacement);
  if (!replacement && declaration->a) why_emit(checker, declaration, NULL);
}

static void declare_variable(WhyChecker *checker, MlNode *node) {
  MlNode *binder = node->items.items[0]->a;
  if (binder->kind != ML_BINDER || binder->b)
    why_fail(checker, binder, "expected a name to define");
  MlSymbol *renamed = node->a->items.count ? NULL : why_short_call(checker, node->a);
  if (renamed && binder->name) {
    why_export(checker, binder, WHY_PROGRAM, renamed, NULL);
    return;
  }
  why_type_pattern(checker, binder, why_type(checker, node->a));
  why_finish(checker, node);
  node->symbol = binder->symbol;
  export_or_replace(checker, node, binder, WHY_VALUES);
  for (const WhyClone *clone = checker->context.clone; clone; clone = clone->outer)
    if (clone->adds_state && node->symbol->region)
      why_fail(checker, clone, "this makes a type mutable, so it must replace the global '%s' too",
               binder->name ? binder->name : "_");
}

void why_declare(WhyChecker *checker, MlNode *node) {
  checker->type_variables = (FoSorts){0};
  checker->in_program = node->kind == ML_DEFINE || node->kind == ML_MATCH;
  checker->in_logic = !checker->in_program;
  switch (node->kind) {
  case ML_TYPES: why_declare_types(checker, node); break;
  case ML_LOGIC:
  case ML_INDUCTIVE: declare_logic(checker, node); break;
  case ML_DEFINE: declare_functions(checker, node); break;
  case ML_MATCH: declare_variable(checker, node); break;
  case ML_COERCION:
    why_add_coercion(checker, node, why_find(checker, NULL, node->a, WHY_LOGIC, "function"));
    break;
  case ML_EXCEPTION:
    node->symbol = why_symbol(checker, ML_SYMBOL_EXCEPTION, node->name, node->position);
    node->symbol->sort = why_sort(checker, node->b);
    node->symbol->mask = why_mask(node->b);
    export_or_replace(checker, node, node, WHY_EXCEPTIONS);
    break;
  default: declare_proposition(checker, node);
  }
}
