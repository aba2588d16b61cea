// Names and their arguments: coercions in the logic, overloading in programs.
#include "front/whyml/checker.h"

enum { MOST_COERCIONS = 64 };

static const FoType *head(FoSort *sort) { return fo_sort_head(sort)->type; }
static FoSort *domain(const MlSymbol *function) { return function->parameters.items[0]->sort; }

// Moves the node's contents to a new node, which is returned, and clears the node.
static MlNode *push_down(WhyChecker *checker, MlNode *node, MlKind kind) {
  MlNode *inner = arena_copy(checker->arena, node, sizeof *node);
  *node = (MlNode){kind, .position = inner->position};
  return inner;
}

static void wrap_in_call(WhyChecker *checker, MlNode *node, MlSymbol *function) {
  MlNode *inner = push_down(checker, node, ML_CALL);
  FoInstance instance = why_instantiate(checker, node, function);
  why_unify(checker, inner, inner->sort,
            fo_sort_instantiate(checker->logic, domain(function), instance));
  vec_push(checker->arena, &node->items, inner);
}

// Counts the chains of coercions between two types, and gives the first step of one.
static int count_chains(const WhyChecker *checker, const FoType *from, const FoType *to,
                        MlSymbol **first, int length) {
  int count = 0;
  vec_each (step, &checker->context.coercions) {
    if (head(domain(*step)) != from || length > checker->context.coercions.count) continue;
    const FoType *next = head((*step)->sort);
    int chains = next == to ? 1 : count_chains(checker, next, to, NULL, length + 1);
    if (chains && first) *first = *step;
    count += chains;
  }
  return count;
}

static MlSymbol *first_coercion(const WhyChecker *checker, FoSort *from, FoSort *to) {
  MlSymbol *first = NULL;
  if (checker->in_logic && head(from) != head(to))
    count_chains(checker, head(from), head(to), &first, 0);
  return first;
}

void why_add_coercion(WhyChecker *checker, const MlNode *at, MlSymbol *function) {
  MlSymbols *all = &checker->context.coercions;
  if (ml_symbols_have(all, function)) return;
  if (function->parameters.count != 1 || !head(domain(function)) || !head(function->sort))
    why_fail(checker, at, "'%s' cannot be a coercion", function->name);
  if (all->count == MOST_COERCIONS)
    why_fail(checker, at, "a module may have at most %d coercions", MOST_COERCIONS);
  vec_push(checker->arena, all, function);
  vec_each (start, all)
    vec_each (end, all) {
      const FoType *from = head(domain(*start)), *to = head((*end)->sort);
      if (count_chains(checker, from, to, NULL, 0) > (from != to))
        why_fail(checker, at, "with '%s' there are two ways to turn %s into %s", function->name,
                 from->name, to->name);
    }
}

void why_coerce(WhyChecker *checker, MlNode *node, FoSort *sort) {
  for (MlSymbol *step; (step = first_coercion(checker, node->sort, sort));)
    wrap_in_call(checker, node, step);
  why_unify(checker, node, node->sort, sort);
}

FoSort *why_wider(WhyChecker *checker, FoSort *a, FoSort *b) {
  return first_coercion(checker, a, b) ? b : a;
}

void why_type_apply(WhyChecker *checker, MlNode *node, MlNode *argument) {
  FoSort *from = why_unknown(checker), *to = why_unknown(checker);
  MlNode *map = push_down(checker, node, ML_APPLY);
  if (head(map->sort) && head(map->sort) != checker->logic->map &&
      !first_coercion(checker, map->sort, fo_sort_map(checker->logic, from, to)))
    why_fail(checker, map, "this has the type %s and cannot take an argument",
             fo_sort_text(checker->logic, map->sort));
  why_coerce(checker, map, fo_sort_map(checker->logic, from, to));
  why_type_as(checker, argument, from);
  node->a = map, node->b = argument, node->sort = to;
}

// A function can be overloaded if its parameters have one type, and its result that or a fixed one.
static bool is_overloadable(WhyChecker *checker, const MlSymbol *function) {
  if (!function->parameters.count || function->flags & ML_IS_GHOST || function->mask ||
      function->kind == ML_SYMBOL_CONSTRUCTOR || !head(domain(function)))
    return false;
  vec_each (parameter, &function->parameters)
    if (!fo_sort_equal((*parameter)->sort, domain(function))) return false;
  FoSorts variables = {0};
  fo_sort_variables(checker->logic, function->sort, &variables);
  return !variables.count || fo_sort_equal(function->sort, domain(function));
}

static bool keeps_type(const MlSymbol *function) {
  return fo_sort_equal(function->sort, domain(function));
}

static MlSymbols overloads_among(WhyChecker *checker, MlSymbols found) {
  const MlSymbol *newest = found.items[0];
  MlSymbols kept = {0};
  vec_each (other, &found) {
    if (!is_overloadable(checker, newest)) break;
    if (is_overloadable(checker, *other) &&
        (*other)->parameters.count == newest->parameters.count &&
        (fo_sort_equal((*other)->sort, newest->sort) || (keeps_type(*other) && keeps_type(newest))))
      vec_push(checker->arena, &kept, *other);
  }
  return kept;
}

static bool could_match(FoSort *formal, FoSort *actual) {
  formal = fo_sort_head(formal), actual = fo_sort_head(actual);
  if (!formal->type || (!actual->type && !actual->name)) return true;
  if (formal->type != actual->type) return false;
  for (int i = 0; i < formal->arguments.count; i++)
    if (!could_match(formal->arguments.items[i], actual->arguments.items[i])) return false;
  return true;
}

static void choose(WhyChecker *checker, MlNode *call, MlSymbol *function) {
  FoSort *sort = call->sort;
  FoInstance instance = why_instantiate(checker, call, function);
  for (int i = 0; i < call->items.count; i++)
    why_coerce(checker, call->items.items[i],
               fo_sort_instantiate(checker->logic, function->parameters.items[i]->sort, instance));
  if (sort) why_unify(checker, call, call->sort, sort);
}

// Unless `is_forced`, waits while the argument's type leaves a choice. Then int is preferred.
static bool resolve(WhyChecker *checker, WhyOverload overload, bool is_forced) {
  FoSort *actual = overload.call->items.items[0]->sort;
  MlSymbol *best = NULL;
  vec_each (candidate, &overload.candidates) {
    if (!could_match(domain(*candidate), actual)) continue;
    bool is_tie = best && fo_sort_equal(domain(best), domain(*candidate));
    const MlModule *own = checker->context.module;
    if (is_tie && checker->context.clone && (best->module == own || (*candidate)->module == own))
      why_fail(checker, overload.call, "in this clone '%s' has two meanings at one type",
               best->name);
    if (best && !is_tie && !is_forced) return false;
    if (!best || (!is_tie && fo_sort_equal(domain(*candidate), checker->logic->integer)))
      best = *candidate;
  }
  if (!best)
    why_fail(checker, overload.call, "no program function '%s' takes the type %s",
             overload.call->name, fo_sort_text(checker->logic, actual));
  choose(checker, overload.call, best);
  return true;
}

void why_resolve_overloads(WhyChecker *checker) {
  for (bool is_stuck = false; checker->overloads.count;) {
    int left = 0;
    vec_each (overload, &checker->overloads) {
      if (!resolve(checker, *overload, is_stuck)) checker->overloads.items[left++] = *overload;
      is_stuck = false;
    }
    is_stuck = left == checker->overloads.count;
    checker->overloads.count = left;
  }
}

void why_expand(WhyChecker *checker, MlNode *node, const MlSymbol *function) {
  MlNode *call = push_down(checker, node, ML_FUNCTION);
  node->b = call;
  while (call->items.count < function->parameters.count) {
    const char *name = arena_format(checker->arena, "'argument%d", ++checker->logic->last_id);
    vec_push(checker->arena, &node->items, why_binder(checker->arena, node->position, name));
    vec_push(checker->arena, &call->items,
             why_name(checker->arena, node->position, name, NULL, NULL));
  }
}

static void type_variable(WhyChecker *checker, MlNode *node, MlSymbol *variable) {
  bool is_address = node->flags & ML_IS_REFERENCE;
  if (is_address && !(variable->flags & ML_IS_REFERENCE))
    why_fail(checker, node, "'%s' is not declared with 'ref' or '&'", variable->name);
  node->kind = ML_VARIABLE, node->symbol = variable, node->sort = variable->sort;
  if (!is_address && variable->flags & ML_IS_REFERENCE)
    wrap_in_call(checker, node, ml_fields_of(variable->sort).items[0]);
}

static void type_argument(WhyChecker *checker, MlNode *argument, const MlSymbol *parameter) {
  bool is_name = argument->kind == ML_NAME && !argument->items.count;
  if (is_name && parameter->flags & ML_IS_REFERENCE) {
    MlSymbols found = why_find_all(checker, NULL, argument, WHY_VALUES);
    if (found.count) argument->flags |= found.items[0]->flags & ML_IS_REFERENCE;
  }
  why_type(checker, argument);
}

static void type_call(WhyChecker *checker, MlNode *node, MlSymbol *function, MlSymbols overloads) {
  MlNode **arguments = node->items.items;
  for (int i = 0; i < node->items.count; i++)
    type_argument(checker, arguments[i], function->parameters.items[i]);
  if (function == checker->equality) {
    FoSort *sort = why_wider(checker, arguments[0]->sort, arguments[1]->sort);
    why_coerce(checker, arguments[0], sort);
    why_coerce(checker, arguments[1], sort);
    *node = (MlNode){ML_EQUAL, .position = node->position, .a = arguments[0], .b = arguments[1],
                     .sort = function->sort};
  } else if (function->kind == ML_SYMBOL_CONSTRUCTOR && function->sort == checker->logic->boolean) {
    node->kind = function->index ? ML_TRUE : ML_FALSE;
    node->sort = function->sort;
  } else if (overloads.count < 2) {
    choose(checker, node, function);
  } else {
    vec_each (argument, &node->items) why_coerce(checker, *argument, arguments[0]->sort);
    bool is_fixed = true;
    vec_each (other, &overloads) is_fixed &= fo_sort_equal((*other)->sort, function->sort);
    node->sort = is_fixed && !(keeps_type(function) && function->variables.count)
                     ? function->sort
                     : arguments[0]->sort;
    // The node may yet be moved, so the call that waits is a child.
    MlNode *call = push_down(checker, node, ML_SEQUENCE);
    WhyOverload overload = {call, overloads};
    if (resolve(checker, overload, false)) {
      *node = *call;
    } else {
      vec_push(checker->arena, &checker->overloads, overload);
      vec_push(checker->arena, &node->items, call);
      node->sort = call->sort;
    }
  }
}

// After a dot, functions come before variables.
static MlSymbols meanings(WhyChecker *checker, const MlNode *node, unsigned classes) {
  MlSymbols found = why_find_all(checker, NULL, node, classes), functions = {0};
  vec_each (symbol, &found)
    if (node->flags & ML_IS_SUFFIX && (*symbol)->kind != ML_SYMBOL_VARIABLE &&
        !((*symbol)->owner && (*symbol)->owner->owner == checker->constrained &&
          checker->constrained))
      vec_push(checker->arena, &functions, *symbol);
  return functions.count ? functions : found;
}

// In a contract, a program's variable hides any global symbol of the logic.
static MlSymbol *logical_meaning(WhyChecker *checker, const MlNode *node) {
  MlSymbol *newest = why_find(checker, NULL, node, WHY_LOGIC, "function or variable");
  MlSymbols found = meanings(checker, node, WHY_LOGIC);
  vec_each (symbol, &found)
    if (newest->kind == ML_SYMBOL_LOGIC && (*symbol)->kind == ML_SYMBOL_VARIABLE) return *symbol;
  return found.items[0];
}

MlSymbol *why_short_call(WhyChecker *checker, const MlNode *node) {
  MlSymbols found = node->kind == ML_NAME && !checker->in_logic
                        ? meanings(checker, node, WHY_PROGRAM)
                        : (MlSymbols){0};
  bool is_short = found.count && found.items[0]->kind == ML_SYMBOL_ROUTINE &&
                  !found.items[0]->logical && node->items.count < found.items[0]->parameters.count;
  return is_short ? found.items[0] : NULL;
}

void why_type_name(WhyChecker *checker, MlNode *node) {
  MlSymbols found = {0}, overloads = {0};
  if (!node->symbol && !checker->in_logic && !(node->flags & ML_IS_LOGICAL))
    found = meanings(checker, node, WHY_PROGRAM);
  if (found.count > 1) overloads = overloads_among(checker, found);
  MlSymbol *symbol = node->symbol  ? node->symbol
                     : found.count ? found.items[0]
                                   : logical_meaning(checker, node);
  MlNodes arguments = node->items;
  int count = symbol->parameters.count;
  if (arguments.count < count) {
    why_expand(checker, node, symbol);
    why_type(checker, node);
    return;
  }
  // A call that a program makes through the logic is ghost, and has no precondition.
  if (!checker->in_logic && !node->symbol && !found.count) node->flags |= ML_IS_LOGICAL;
  node->items.count = node->items.capacity = count;
  if (symbol->kind == ML_SYMBOL_VARIABLE) type_variable(checker, node, symbol);
  else type_call(checker, node, symbol, overloads);
  for (int i = count; i < arguments.count; i++) why_type_apply(checker, node, arguments.items[i]);
}
