// From first-order terms. Definitions without quantifiers or recursion are expanded.
#include "prove/instances/ground.h"

typedef struct Binding {
  const FoTerm *variable;
  Ground *value;
  const struct Binding *next;
} Binding;

typedef struct {
  GroundStore *store;
  const Binding *bindings;
  int depth; // of quantifiers
} Scope;

static Ground *translate(Scope scope, const FoTerm *term);

static Scope bind(Scope scope, const FoTerm *variable, Ground *value) {
  Binding binding = {variable, value, scope.bindings};
  scope.bindings = arena_copy(scope.store->arena, &binding, sizeof binding);
  return scope;
}

static bool is_plain(const GroundStore *store, FoSort *sort) {
  const FoType *type = fo_sort_head(sort)->type;
  return type && (type == store->logic->integer->type || type == store->logic->boolean->type ||
                  (!type->builtin && !type->constructors.count && !type->parameters.count &&
                   type != store->logic->map));
}

static Ground *literal(GroundStore *store, const FoTerm *term) {
  if (fo_sort_head(term->sort)->type == store->logic->boolean->type)
    return strcmp(term->text, "true") == 0 ? store->truth : store->falsity;
  Num value = num(0);
  const char *digit = term->text + strspn(term->text, "(- ");
  if (!g_ascii_isdigit(*digit)) return NULL;
  for (; g_ascii_isdigit(*digit); digit++)
    value = num_add(num_multiply(value, num(10)), num(*digit - '0'));
  return ground_number(store, *term->text == '(' ? num_negate(value) : value);
}

static Ground *division(GroundStore *store, bool is_remainder, Ground **parts) {
  if (!ground_is_number(parts[1]) || num_sign(parts[1]->constant) <= 0)
    return ground_make(store, (Ground){GROUND_CALL, .count = 2, .sort = parts[0]->sort,
                                       .head = is_remainder ? store->remainder : store->quotient,
                                       .parts = parts});
  Ground *quotient = ground_floor(store, parts[0], parts[1]->constant);
  return is_remainder ? ground_add(store, parts[0], num_negate(parts[1]->constant), quotient)
                      : quotient;
}

static Ground *builtin(GroundStore *store, const char *name, Ground **parts, int count) {
  if (count != 2 || !ground_is_integer(store, parts[0])) return NULL;
  Ground *a = parts[0], *b = parts[1];
  if (!strcmp(name, "+") || !strcmp(name, "-"))
    return ground_add(store, a, num(*name == '+' ? 1 : -1), b);
  if (!strcmp(name, "*")) return ground_product(store, a, b);
  if (!strcmp(name, "div") || !strcmp(name, "mod")) return division(store, *name == 'm', parts);
  if (!strcmp(name, "<=")) return ground_at_most(store, a, b);
  if (!strcmp(name, ">=")) return ground_at_most(store, b, a);
  if (!strcmp(name, "<")) return ground_not(store, ground_at_most(store, b, a));
  return strcmp(name, ">") == 0 ? ground_not(store, ground_at_most(store, a, b)) : NULL;
}

Ground *ground_unfold(GroundStore *store, Ground *call) {
  const FoSymbol *symbol = call->head;
  if (call->meaning || !symbol->definition || symbol->is_recursive) return call->meaning;
  Scope scope = {store, NULL, 0};
  for (int i = 0; i < call->count; i++)
    scope = bind(scope, symbol->parameters.items[i], call->parts[i]);
  return call->meaning = translate(scope, symbol->definition);
}

static Ground *call(GroundStore *store, const FoTerm *term, Ground **parts) {
  const FoSymbol *symbol = term->symbol;
  if (symbol->builtin) return builtin(store, symbol->builtin, parts, term->arguments.count);
  if (term->instance.count || symbol->data) return NULL;
  Ground *made = ground_make(store, (Ground){GROUND_CALL, .count = term->arguments.count,
                                             .sort = fo_sort_head(term->sort), .head = symbol,
                                             .parts = parts});
  bool is_macro =
      symbol->definition && !symbol->is_recursive && !fo_has_quantifier(symbol->definition);
  return is_macro ? ground_unfold(store, made) : made;
}

static Ground *quantifier(Scope scope, const FoTerm *term) {
  GroundStore *store = scope.store;
  FoKind kind = term->kind;
  Grounds parts = {0};
  vec_push(store->arena, &parts, NULL);
  for (; term->kind == kind; term = term->arguments.items[0])
    vec_each (variable, &term->bound) {
      if (!is_plain(store, (*variable)->sort)) return NULL;
      vec_push(store->arena, &parts,
               ground_make(store, (Ground){GROUND_BOUND, .lowest = scope.depth,
                                           .sort = fo_sort_head((*variable)->sort),
                                           .constant = num(parts.count - 1)}));
      scope = bind(scope, *variable, *vec_last(&parts));
    }
  scope.depth++;
  Ground *body = translate(scope, term);
  if (!body || body->lowest == GROUND_CLOSED) return body;
  parts.items[0] = kind == FO_FORALL ? body : ground_not(store, body);
  Ground *all = ground_make(store, (Ground){GROUND_FORALL, .count = parts.count, .sort = body->sort,
                                            .parts = parts.items});
  return kind == FO_FORALL ? all : ground_not(store, all);
}

static Ground *translate(Scope scope, const FoTerm *term) {
  GroundStore *store = scope.store;
  FoTerm *const *arguments = term->arguments.items;
  if (!is_plain(store, term->sort)) return NULL;
  switch (term->kind) {
  case FO_VARIABLE:
    for (const Binding *binding = scope.bindings; binding; binding = binding->next)
      if (binding->variable == term) return binding->value;
    return ground_make(store,
                       (Ground){GROUND_CONSTANT, .sort = fo_sort_head(term->sort), .head = term});
  case FO_LITERAL: return literal(store, term);
  case FO_FORALL:
  case FO_EXISTS: return quantifier(scope, term);
  case FO_BY:
  case FO_SO: return translate(scope, arguments[0]);
  case FO_LET: {
    Ground *value = translate(scope, arguments[1]);
    return value ? translate(bind(scope, term->bound.items[0], value), arguments[0]) : NULL;
  }
  default: break;
  }
  g_autofree Ground **parts = g_new0(Ground *, term->arguments.count + 3);
  for (int i = 0; i < term->arguments.count; i++)
    if (!(parts[i] = translate(scope, arguments[i]))) return NULL;
  if (term->kind == FO_CALL) return call(store, term, parts);
  if (term->kind == FO_NOT && parts[0]) return ground_not(store, parts[0]);
  if (!parts[0] || !parts[1]) return NULL;
  switch (term->kind) {
  case FO_BUILTIN: return builtin(store, term->text, parts, term->arguments.count);
  case FO_AND: return ground_and(store, parts[0], parts[1]);
  case FO_OR: return ground_implies(store, ground_not(store, parts[0]), parts[1]);
  case FO_IMPLIES: return ground_implies(store, parts[0], parts[1]);
  case FO_EQUAL: return ground_equal(store, parts[0], parts[1]);
  case FO_IF: return ground_if(store, parts[0], parts[1], parts[2]);
  default: return NULL;
  }
}

Ground *ground_translate(GroundStore *store, FoTerm *formula) {
  void *known;
  if (g_hash_table_lookup_extended(store->formulas, formula, NULL, &known)) return known;
  Ground *made = translate((Scope){store, NULL, 0}, formula);
  g_hash_table_insert(store->formulas, formula, made);
  return made;
}
