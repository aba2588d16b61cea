// Terms, and programs that are as good as terms, as first-order logic.
#include "vc/generator.h"

enum { SMALL_TERM = 12, LARGEST_UNFOLDING = 400 };

static FoSort *sort_of(Vc *vc, VcFrame frame, FoSort *sort) {
  return fo_sort_instantiate(vc->logic, sort, frame.sorts);
}

FoTerm *vc_unit(Vc *vc, FoSort *sort) {
  const MlSymbol *type = ml_type_of(sort);
  if (!type || type->definition || type->variables.count) return NULL;
  return fo_call(vc->logic, type->constructors.items[0]->logical, (FoSorts){0}, (FoTerms){0});
}

static bool is_small(const FoTerm *term, int *room) {
  vec_each (argument, &term->arguments)
    if (!is_small(*argument, room)) return false;
  return --*room >= 0 && !term->bound.count && term->kind != FO_IF;
}

static bool fits(const FoTerm *term, int *room) {
  vec_each (argument, &term->arguments)
    if (!fits(*argument, room)) return false;
  return --*room >= 0;
}

// Such a variable stands for one fixed type, but a lemma into which it came would hold for all.
static bool hides_type_variable(Vc *vc, const FoSymbol *symbol) {
  FoSorts variables = symbol->variables;
  variables.capacity = variables.count;
  fo_term_sort_variables(vc->logic, symbol->definition, &variables);
  return variables.count > symbol->variables.count;
}

FoTerm *vc_apply(Vc *vc, FoSymbol *symbol, FoSorts instance, FoTerms arguments) {
  const MlSymbol *type = arguments.count == 1 ? ml_type_of(arguments.items[0]->sort) : NULL;
  // Only numerals, which are in range, are written with a range type's `literal`.
  if (type && type->literal && type->logical == symbol && arguments.items[0]->kind == FO_CALL &&
      arguments.items[0]->symbol == type->literal)
    return arguments.items[0]->arguments.items[0];
  FoTerm *call = fo_call(vc->logic, symbol, instance, arguments);
  FoTerm *body = symbol->definition;
  if (!body || symbol->builtin || symbol->is_recursive || symbol->is_trigger ||
      !is_small(body, &(int){SMALL_TERM / 2}) || hides_type_variable(vc, symbol))
    return call;
  // A definition may name a parameter twice, and nested calls would then double the term.
  FoTerm *unfolded = fo_unfold(vc->logic, call);
  return fits(unfolded, &(int){LARGEST_UNFOLDING}) ? unfolded : call;
}

FoTerm *vc_match(Vc *vc, VcFrame *frame, const MlNode *pattern, VcValue value) {
  FoLogic *logic = vc->logic;
  if (pattern->kind == ML_BINDER) {
    *frame = vc_bind(vc, *frame, (VcBinding){pattern->symbol, .value = value});
    return pattern->b ? vc_match(vc, frame, pattern->b, value) : logic->truth;
  }
  if (pattern->kind == ML_EITHER) {
    VcFrame left = *frame, right = *frame;
    FoTerm *first = vc_match(vc, &left, pattern->a, value),
           *second = vc_match(vc, &right, pattern->b, value);
    for (const VcBinding *it = left.bindings, *end = frame->bindings; it != end; it = it->next) {
      if (!it->symbol->name) continue;
      VcValue own = it->value, other = vc_lookup(right, it->symbol)->value;
      if (!own.region || own.region != other.region)
        own = (VcValue){.term =
                            fo_if(logic, first, vc_pack(vc, left, own), vc_pack(vc, right, other))};
      *frame = vc_bind(vc, *frame, (VcBinding){it->symbol, .value = own});
    }
    return fo_binary(logic, FO_OR, first, second);
  }
  const MlSymbol *constructor = pattern->symbol;
  if (!constructor->logical) return constructor->index ? value.term : fo_not(logic, value.term);
  FoTerm *test = constructor->owner->constructors.count > 1
                     ? fo_is(logic, constructor->logical, value.term)
                     : logic->truth;
  for (int i = 0; i < pattern->items.count; i++) {
    VcValue part = vc_field(vc, *frame, value, constructor->parameters.items[i]);
    test = fo_binary(logic, FO_AND, test, vc_match(vc, frame, pattern->items.items[i], part));
  }
  return test;
}

FoTerms vc_quantify(Vc *vc, VcFrame *frame, MlNodes binders) {
  FoTerms variables = {0};
  vec_each (binder, &binders) {
    const MlSymbol *symbol = (*binder)->symbol;
    vec_push(vc->arena, &variables,
             fo_variable(vc->logic, symbol->name, sort_of(vc, *frame, symbol->sort)));
    *frame = vc_bind(vc, *frame, (VcBinding){symbol, .value.term = *vec_last(&variables)});
  }
  return variables;
}

static bool mentions(const MlNode *node, const MlSymbol *variable) {
  for (int i = 0; node && i < ml_child_count(node); i++)
    if (mentions(ml_child(node, i), variable)) return true;
  return node && node->symbol == variable;
}

static bool is_quiet(const MlNode *function) {
  return !function->effect->writes.count && !function->effect->raises.count;
}

const MlNode *vc_result_term(const MlNode *function) {
  if (!is_quiet(function)) return NULL;
  vec_each (clause, &function->clauses) {
    const MlNode *post = (*clause)->a;
    if ((*clause)->kind == ML_ENSURES && post->kind == ML_EQUAL && post->a->kind == ML_VARIABLE &&
        post->a->symbol == (*clause)->symbol && !mentions(post->b, (*clause)->symbol))
      return post->b;
  }
  bool is_open = function->b && !ml_clause(function, ML_ENSURES) &&
                 !(function->flags & (ML_IS_RECURSIVE | ML_IS_REFINEMENT));
  return is_open && vc_is_term(function->b) ? function->b : NULL;
}

bool vc_is_term(const MlNode *node) {
  if (!node) return true;
  switch (node->kind) {
  case ML_CALL:
    if (node->symbol->kind == ML_SYMBOL_ROUTINE && !node->symbol->logical &&
        (!ml_clause(node->symbol->definition, ML_ENSURES) ||
         !vc_result_term(node->symbol->definition)))
      return false;
    break;
  case ML_SEQUENCE:
    for (int i = 0; i < node->items.count - 1; i++) {
      const MlNode *item = node->items.items[i];
      if (item->kind != ML_ASSERT && item->kind != ML_CHECK && !vc_is_term(item)) return false;
    }
    return vc_is_term(*vec_last(&node->items));
  case ML_MATCH:
    vec_each (item, &node->items)
      if (!vc_is_term((*item)->b)) return false;
    return !node->clauses.count && vc_is_term(node->a);
  case ML_FUNCTION: return vc_is_term(node->b);
  case ML_PURE:
  case ML_ABSURD: return true;
  case ML_GHOST:
  case ML_LABEL: break;
  default:
    if (node->kind > ML_IF) return false;
  }
  for (int i = 0; i < ml_child_count(node); i++)
    if (!vc_is_term(ml_child(node, i))) return false;
  return true;
}

static VcValue call_value(Vc *vc, VcFrame frame, const MlNode *node) {
  const MlSymbol *symbol = node->symbol;
  if (symbol->kind == ML_SYMBOL_FIELD)
    return vc_field(vc, frame, vc_value(vc, frame, node->items.items[0]), symbol);
  FoSorts instance = {0};
  vec_each (sort, &node->instance) vec_push(vc->arena, &instance, sort_of(vc, frame, *sort));
  FoTerms arguments = {0};
  vec_each (item, &node->items) vec_push(vc->arena, &arguments, vc_term(vc, frame, *item));
  FoSymbol *logical = symbol->logical;
  // Until its recursion is shown to end, nothing may be concluded from a function's definition.
  if (logical && vc_lookup(frame, symbol))
    logical = fo_symbol_new(vc->logic, logical->name, logical->variables, logical->sort);
  if (logical) return (VcValue){.term = vc_apply(vc, logical, instance, arguments)};
  for (int i = 0; i < arguments.count; i++)
    frame = vc_bind(vc, frame,
                    (VcBinding){symbol->parameters.items[i], .value.term = arguments.items[i]});
  // A local function may also name the type variables of the one around it.
  FoInstance sorts = {.to = instance};
  vec_each (variable, &symbol->variables) vec_push(vc->arena, &sorts.from, *variable);
  for (int i = 0; i < frame.sorts.to.count; i++) {
    vec_push(vc->arena, &sorts.from, frame.sorts.from.items[i]);
    vec_push(vc->arena, &sorts.to, frame.sorts.to.items[i]);
  }
  frame.sorts = sorts, frame.old = frame.store;
  return (VcValue){.term = vc_term(vc, frame, vc_result_term(symbol->definition))};
}

static FoTerm *match_term(Vc *vc, VcFrame frame, const MlNode *node) {
  VcValue value = vc_value(vc, frame, node->a);
  FoTerm *shared = value.term, *term = NULL;
  bool is_tuple = shared && shared->kind == FO_CALL && shared->symbol->selectors.count &&
                  node->items.items[0]->a->kind != ML_BINDER;
  if (shared && !is_tuple && !is_small(shared, &(int){SMALL_TERM}))
    value.term = fo_variable(vc->logic, "value", shared->sort);
  for (int i = node->items.count - 1; i >= 0; i--) {
    VcFrame inner = frame;
    FoTerm *test = vc_match(vc, &inner, node->items.items[i]->a, value),
           *body = vc_term(vc, inner, node->items.items[i]->b);
    term = term ? fo_if(vc->logic, test, body, term) : body;
  }
  return value.term == shared ? term : fo_let(vc->logic, value.term, shared, term);
}

static FoTerm *binder_term(Vc *vc, VcFrame frame, const MlNode *node) {
  FoLogic *logic = vc->logic;
  FoTerms variables = vc_quantify(vc, &frame, node->items);
  if (node->kind == ML_FUNCTION) {
    FoTerm *term = vc_term(vc, frame, node->b);
    while (variables.count--) {
      FoTerm *variable = variables.items[variables.count], **parts = term->arguments.items;
      bool is_plain =
          term->kind == FO_SELECT && parts[1] == variable && !fo_mentions(parts[0], variable);
      term = is_plain ? parts[0] : fo_bind(logic, FO_LAMBDA, fo_terms(logic, variable), term);
    }
    return term;
  }
  FoTerm *term = fo_bind(logic, node->kind == ML_FORALL ? FO_FORALL : FO_EXISTS, variables,
                         vc_term(vc, frame, node->a));
  vec_each (trigger, &node->clauses) {
    FoTerms items = {0};
    vec_each (item, &(*trigger)->items) vec_push(vc->arena, &items, vc_term(vc, frame, *item));
    vec_push(vc->arena, &term->arguments, fo_term(logic, FO_TRIGGER, logic->boolean, items));
  }
  return term;
}

static FoTerm *plain_term(Vc *vc, VcFrame frame, const MlNode *node) {
  static const FoKind kinds[] = {[ML_AND] = FO_AND,     [ML_OR] = FO_OR, [ML_IMPLIES] = FO_IMPLIES,
                                 [ML_EQUAL] = FO_EQUAL, [ML_BY] = FO_BY, [ML_SO] = FO_SO};
  FoLogic *logic = vc->logic;
  switch (node->kind) {
  case ML_INTEGER:
  case ML_REAL:
  case ML_STRING: return vc_literal(vc, node);
  case ML_TRUE: return logic->truth;
  case ML_FALSE: return logic->falsity;
  case ML_MATCH: return match_term(vc, frame, node);
  case ML_FORALL:
  case ML_EXISTS:
  case ML_FUNCTION: return binder_term(vc, frame, node);
  case ML_SEQUENCE: return vc_term(vc, frame, *vec_last(&node->items));
  case ML_ABSURD: {
    FoSort *sort = sort_of(vc, frame, node->sort);
    return fo_call(logic, vc->any, (FoSorts){arena_copy(vc->arena, &sort, sizeof sort), 1, 1},
                   (FoTerms){0});
  }
  default: break;
  }
  if (node->kind == ML_LABEL)
    frame = vc_bind(vc, frame, (VcBinding){node->symbol, .store = frame.store});
  FoTerm *a = vc_term(vc, frame, node->a), *b = node->b ? vc_term(vc, frame, node->b) : NULL;
  if (!b) return node->kind == ML_NOT ? fo_not(logic, a) : a;
  if (node->kind == ML_IF) return fo_if(logic, a, b, vc_term(vc, frame, node->c));
  return node->kind == ML_APPLY ? fo_select(logic, a, b)
                                : fo_binary(logic, kinds[node->kind], a, b);
}

VcValue vc_value(Vc *vc, VcFrame frame, const MlNode *node) {
  if (node->kind == ML_CALL) return call_value(vc, frame, node);
  if (node->kind == ML_AT) {
    frame.store = node->symbol ? vc_lookup(frame, node->symbol)->store : frame.old;
    return (VcValue){.term = vc_term(vc, frame, node->a)};
  }
  if (node->kind != ML_VARIABLE) return (VcValue){.term = plain_term(vc, frame, node)};
  const VcBinding *binding = vc_lookup(frame, node->symbol);
  if (binding) return binding->value;
  if (node->symbol->region) return (VcValue){.region = node->symbol->region};
  return (VcValue){.term = vc_apply(vc, node->symbol->logical, (FoSorts){0}, (FoTerms){0})};
}

FoTerm *vc_term(Vc *vc, VcFrame frame, const MlNode *node) {
  return vc_pack(vc, frame, vc_value(vc, frame, node));
}

FoTerm *vc_clauses(Vc *vc, VcFrame frame, const MlNode *owner, MlKind kind, VcValue result) {
  FoTerm *all = vc->logic->truth;
  vec_each (clause, &owner->clauses)
    if ((*clause)->kind == kind)
      all =
          fo_binary(vc->logic, FO_AND, all,
                    vc_term(vc, vc_bind(vc, frame, (VcBinding){(*clause)->symbol, .value = result}),
                            (*clause)->a));
  return all;
}

FoTerm *vc_invariant(Vc *vc, VcFrame frame, const MlNode *type, FoSort *sort, VcValue record) {
  if (!type->clauses.count) return vc->logic->truth;
  if (!(type->flags & ML_IS_REFINEMENT))
    frame.sorts = (FoInstance){type->symbol->variables, fo_sort_head(sort)->arguments};
  vec_each (binder, &type->items)
    frame = vc_bind(vc, frame,
                    (VcBinding){(*binder)->symbol,
                                .value = vc_field(vc, frame, record, (*binder)->symbol->owner)});
  return vc_clauses(vc, frame, type, ML_INVARIANT, record);
}
