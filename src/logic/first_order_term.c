#include "logic/first_order.h"

#include <glib.h>

FoTerms fo_terms_copy(FoLogic *logic, FoTerm *const *terms, int count) {
  return (FoTerms){arena_copy(logic->arena, terms, sizeof *terms * (size_t)count), count, count};
}

FoTerm *fo_term(FoLogic *logic, FoKind kind, FoSort *sort, FoTerms arguments) {
  FoTerm *term = arena_one(logic->arena, FoTerm);
  *term = (FoTerm){kind, .sort = fo_sort_head(sort), .arguments = arguments};
  return term;
}

FoTerm *fo_literal(FoLogic *logic, const char *text, FoSort *sort) {
  FoTerm *term = fo_term(logic, FO_LITERAL, sort, (FoTerms){0});
  term->text = text;
  return term;
}

FoTerm *fo_variable(FoLogic *logic, const char *name, FoSort *sort) {
  FoTerm *term = fo_literal(logic, name, sort);
  term->kind = FO_VARIABLE;
  term->id = ++logic->last_id;
  return term;
}

FoTerm *fo_integer(FoLogic *logic, const char *digits) {
  if (*digits == '-') digits = arena_format(logic->arena, "(- %s)", digits + 1);
  return fo_literal(logic, digits, logic->integer);
}

FoTerm *fo_call(FoLogic *logic, FoSymbol *symbol, FoSorts instance, FoTerms arguments) {
  FoSort *sort =
      fo_sort_instantiate(logic, symbol->sort, (FoInstance){symbol->variables, instance});
  FoTerm *term = fo_term(logic, FO_CALL, sort, arguments);
  term->symbol = symbol;
  term->instance = instance;
  return term;
}

FoTerm *fo_builtin(FoLogic *logic, const char *name, FoSort *sort, FoTerm *a, FoTerm *b) {
  FoTerm *term = fo_term(logic, FO_BUILTIN, sort, fo_terms(logic, a, b));
  term->text = name;
  return term;
}

bool fo_is_constructed(const FoTerm *term) {
  if (term->kind != FO_CALL || !term->symbol->data) return false;
  vec_each (constructor, &term->symbol->data->constructors)
    if (*constructor == term->symbol) return true;
  return false;
}

FoTerm *fo_is(FoLogic *logic, FoSymbol *constructor, FoTerm *term) {
  if (constructor->data->constructors.count == 1) return logic->truth;
  if (fo_is_constructed(term)) return term->symbol == constructor ? logic->truth : logic->falsity;
  FoTerm *test = fo_term(logic, FO_IS, logic->boolean, fo_terms(logic, term));
  test->symbol = constructor;
  test->instance = term->sort->arguments;
  return test;
}

FoTerm *fo_project(FoLogic *logic, FoSymbol *symbol, FoTerm *term) {
  for (int i = 0; fo_is_constructed(term) && i < term->symbol->selectors.count; i++)
    if (term->symbol->selectors.items[i] == symbol) return term->arguments.items[i];
  return fo_call(logic, symbol, term->sort->arguments, fo_terms(logic, term));
}

FoTerm *fo_select(FoLogic *logic, FoTerm *map, FoTerm *index) {
  if (map->kind == FO_LAMBDA)
    return fo_substitute(logic, map->arguments.items[0], (FoInstance){0}, map->bound,
                         fo_terms(logic, index));
  return fo_term(logic, FO_SELECT, map->sort->arguments.items[1], fo_terms(logic, map, index));
}

FoTerm *fo_not(FoLogic *logic, FoTerm *term) {
  if (term == logic->truth) return logic->falsity;
  if (term == logic->falsity) return logic->truth;
  return fo_term(logic, FO_NOT, logic->boolean, fo_terms(logic, term));
}

FoTerm *fo_binary(FoLogic *logic, FoKind kind, FoTerm *a, FoTerm *b) {
  if (kind == FO_EQUAL && fo_is_constructed(a) && b->kind == FO_CALL && a->symbol == b->symbol &&
      a->arguments.count == 1)
    return fo_binary(logic, kind, a->arguments.items[0], b->arguments.items[0]);
  FoTerm *neutral = kind == FO_OR ? logic->falsity : logic->truth;
  if (kind == FO_AND || kind == FO_OR || kind == FO_IMPLIES) {
    if (a == neutral) return b;
    if (b == neutral) return kind == FO_IMPLIES ? b : a;
  }
  if (kind == FO_AND && (a == logic->falsity || b == logic->falsity)) return logic->falsity;
  return fo_term(logic, kind, logic->boolean, fo_terms(logic, a, b));
}

FoTerm *fo_if(FoLogic *logic, FoTerm *condition, FoTerm *a, FoTerm *b) {
  if (condition == logic->truth) return a;
  if (condition == logic->falsity) return b;
  return fo_term(logic, FO_IF, a->sort, fo_terms(logic, condition, a, b));
}

FoTerm *fo_let(FoLogic *logic, FoTerm *variable, FoTerm *value, FoTerm *body) {
  FoTerm *term = fo_term(logic, FO_LET, body->sort, fo_terms(logic, body, value));
  term->bound = fo_terms(logic, variable);
  return term;
}

FoTerm *fo_bind(FoLogic *logic, FoKind kind, FoTerms variables, FoTerm *body) {
  if (!variables.count) return body;
  FoSort *sort =
      kind == FO_LAMBDA ? fo_sort_map(logic, variables.items[0]->sort, body->sort) : body->sort;
  FoTerm *term = fo_term(logic, kind, sort, fo_terms(logic, body));
  term->bound = variables;
  return term;
}

typedef struct {
  FoLogic *logic;
  FoInstance sorts;
  FoTerms from, to;
} Substitution;

static FoTerm *substitute(Substitution *with, FoTerm *term) {
  FoLogic *logic = with->logic;
  for (int i = with->from.count - 1; term->kind == FO_VARIABLE && i >= 0; i--)
    if (with->from.items[i] == term) return with->to.items[i];
  if (term->kind == FO_VARIABLE || term->kind == FO_LITERAL) return term;
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  copy->sort = fo_sort_instantiate(logic, term->sort, with->sorts);
  if (copy->instance.count) vec_unshare(logic->arena, &copy->instance);
  vec_each (sort, &copy->instance) *sort = fo_sort_instantiate(logic, *sort, with->sorts);
  if (copy->bound.count) vec_unshare(logic->arena, &copy->bound);
  vec_each (variable, &copy->bound) {
    vec_push(logic->arena, &with->from, *variable);
    *variable = fo_variable(logic, (*variable)->text,
                            fo_sort_instantiate(logic, (*variable)->sort, with->sorts));
    vec_push(logic->arena, &with->to, *variable);
  }
  if (copy->arguments.count) vec_unshare(logic->arena, &copy->arguments);
  vec_each (argument, &copy->arguments) *argument = substitute(with, *argument);
  with->from.count = with->to.count -= copy->bound.count;
  FoTerm **arguments = copy->arguments.items;
  if (copy->kind == FO_IS) return fo_is(logic, copy->symbol, arguments[0]);
  if (copy->kind == FO_IF) return fo_if(logic, arguments[0], arguments[1], arguments[2]);
  if (copy->kind == FO_SELECT) return fo_select(logic, arguments[0], arguments[1]);
  if (copy->kind == FO_CALL && copy->symbol->data && !fo_is_constructed(copy))
    return fo_project(logic, copy->symbol, arguments[0]);
  return copy;
}

FoTerm *fo_substitute(FoLogic *logic, FoTerm *term, FoInstance sorts, FoTerms from, FoTerms to) {
  from.capacity = from.count, to.capacity = to.count; // so that growing them copies them
  return substitute(&(Substitution){logic, sorts, from, to}, term);
}

FoTerm *fo_unfold(FoLogic *logic, const FoTerm *call) {
  const FoSymbol *symbol = call->symbol;
  return fo_substitute(logic, symbol->definition, (FoInstance){symbol->variables, call->instance},
                       symbol->parameters, call->arguments);
}

bool fo_mentions(const FoTerm *term, const FoTerm *variable) {
  vec_each (argument, &term->arguments)
    if (fo_mentions(*argument, variable)) return true;
  return term == variable;
}

void fo_term_sort_variables(FoLogic *logic, const FoTerm *term, FoSorts *found) {
  fo_sort_variables(logic, term->sort, found);
  vec_each (sort, &term->instance) fo_sort_variables(logic, *sort, found);
  vec_each (variable, &term->bound) fo_term_sort_variables(logic, *variable, found);
  vec_each (argument, &term->arguments) fo_term_sort_variables(logic, *argument, found);
}

bool fo_has_quantifier(const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (fo_has_quantifier(*argument)) return true;
  return term->kind == FO_FORALL || term->kind == FO_EXISTS;
}

uint64_t fo_hash(const FoTerm *term) {
  enum { MIXER = 1000003 };
  const char *name = term->symbol ? term->symbol->name : term->text;
  uint64_t hash = term->kind + 1 + (name ? g_str_hash(name) : 0);
  vec_each (argument, &term->arguments) hash = (hash ^ hash >> 31) * MIXER + fo_hash(*argument);
  return hash;
}

FoTerm *fo_rule_inverse(FoLogic *logic, FoTerm *rule, FoTerms arguments) {
  FoTerm **parts = rule->arguments.items;
  switch (rule->kind) {
  case FO_FORALL:
    return fo_bind(logic, FO_EXISTS, rule->bound, fo_rule_inverse(logic, parts[0], arguments));
  case FO_LET:
    return fo_let(logic, rule->bound.items[0], parts[1],
                  fo_rule_inverse(logic, parts[0], arguments));
  case FO_IMPLIES:
    return fo_binary(logic, FO_AND, parts[0], fo_rule_inverse(logic, parts[1], arguments));
  default: {
    FoTerm *all = logic->truth;
    for (int i = 0; i < arguments.count; i++)
      all = fo_binary(logic, FO_AND, all, fo_binary(logic, FO_EQUAL, arguments.items[i], parts[i]));
    return all;
  }
  }
}
