// Terms, and the declarations and definitions of their symbols.
#include "prove/smt.h"

enum { DEEPEST_DEFINED = 6 };

static void write_term(SmtWriter *writer, GString *out, FoTerm *term);

static void write_binders(SmtWriter *writer, GString *out, FoTerms variables) {
  g_string_append_c(out, '(');
  vec_each (variable, &variables) {
    g_string_append_printf(out, "(b%d %s)", writer->bound.count,
                           smt_sort(writer, (*variable)->sort));
    vec_push(writer->logic->arena, &writer->bound, *variable);
  }
  g_string_append(out, ") ");
}

static void write_application(SmtWriter *writer, GString *out, const char *name,
                              FoTerms arguments) {
  if (arguments.count) g_string_append_c(out, '(');
  g_string_append(out, name);
  vec_each (argument, &arguments) {
    g_string_append_c(out, ' ');
    write_term(writer, out, *argument);
  }
  if (arguments.count) g_string_append_c(out, ')');
}

static const char *declare(SmtWriter *writer, const char *key, const char *hint, FoTerms arguments,
                           FoSort *sort) {
  const char *name = g_hash_table_lookup(writer->names, key);
  if (name) return name;
  g_autoptr(GString) sorts = g_string_new(NULL);
  vec_each (argument, &arguments)
    g_string_append_printf(sorts, " %s", smt_sort(writer, (*argument)->sort));
  const char *result = smt_sort(writer, sort);
  name = smt_add_name(writer, key, hint);
  g_string_append_printf(writer->declarations, "(declare-fun %s (%s) %s)\n", name, sorts->str,
                         result);
  return name;
}

static FoTerms variables_like(FoLogic *logic, FoTerms terms) {
  FoTerms variables = {0};
  vec_each (term, &terms)
    vec_push(logic->arena, &variables, fo_variable(logic, "x", (*term)->sort));
  return variables;
}

static void add_rule(SmtWriter *writer, FoTerms variables, FoKind kind, FoTerm *trigger,
                     FoTerm *meaning) {
  FoLogic *logic = writer->logic;
  FoTerm *rule = fo_bind(logic, FO_FORALL, variables, fo_binary(logic, kind, trigger, meaning));
  if (variables.count)
    vec_push(logic->arena, &rule->arguments,
             fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, trigger)));
  vec_push(logic->arena, &writer->pending, rule);
}

// The variable whose constructor the term asks for before all else.
static const FoTerm *variable_tested(const FoTerm *term) {
  while (term->kind == FO_LET || term->kind == FO_IF || term->kind == FO_AND || term->kind == FO_OR)
    term = term->arguments.items[0];
  return term->kind == FO_IS ? term->arguments.items[0] : NULL;
}

// A recursive function gets an equation for each constructor, so that it unfolds only so far.
static void add_equations(SmtWriter *writer, FoTerm *call) {
  FoLogic *logic = writer->logic;
  const FoTerm *tested =
      call->symbol->is_recursive ? variable_tested(call->symbol->definition) : NULL;
  for (int i = 0; i < call->arguments.count; i++) {
    FoSort *sort = call->arguments.items[i]->sort;
    if (call->symbol->parameters.items[i] != tested) continue;
    vec_each (constructor, &sort->type->constructors) {
      FoTerms parts = {0}, arguments = call->arguments;
      vec_each (selector, &(*constructor)->selectors)
        vec_push(logic->arena, &parts, fo_project(logic, *selector, arguments.items[i]));
      parts = variables_like(logic, parts);
      vec_unshare(logic->arena, &arguments);
      FoTerms variables = fo_terms_copy(logic, arguments.items, arguments.count);
      vec_remove(&variables, i);
      vec_each (part, &parts) vec_push(logic->arena, &variables, *part);
      arguments.items[i] = fo_call(logic, *constructor, sort->arguments, parts);
      FoTerm *left = fo_call(logic, call->symbol, call->instance, arguments);
      add_rule(writer, variables, FO_EQUAL, left, fo_unfold(logic, left));
    }
    return;
  }
  add_rule(writer, call->arguments, FO_EQUAL, call, fo_unfold(logic, call));
}

static void add_inductive(SmtWriter *writer, FoTerm *call) {
  FoLogic *logic = writer->logic;
  FoTerm *cases = logic->falsity;
  vec_each (generic, &call->symbol->rules) {
    FoTerm *rule =
        fo_substitute(logic, *generic, (FoInstance){call->symbol->variables, call->instance},
                      (FoTerms){0}, (FoTerms){0});
    vec_push(logic->arena, &writer->pending, rule);
    cases = fo_binary(logic, FO_OR, cases, fo_rule_inverse(logic, rule, call->arguments));
  }
  add_rule(writer, call->arguments, FO_IMPLIES, call, cases);
}

static bool has_quantifier(const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (has_quantifier(*argument)) return true;
  return term->kind == FO_FORALL || term->kind == FO_EXISTS;
}

// Writes `((parameters)) sort body` apart from whatever is bound now.
static const char *closed_text(SmtWriter *writer, FoTerms parameters, FoTerm *body) {
  FoTerms bound = writer->bound;
  writer->bound = (FoTerms){0};
  g_autoptr(GString) text = g_string_new(NULL);
  write_binders(writer, text, parameters);
  g_string_append_printf(text, "%s ", smt_sort(writer, body->sort));
  write_term(writer, text, body);
  writer->bound = bound;
  return arena_string(writer->logic->arena, text->str);
}

static const char *symbol_name(SmtWriter *writer, const FoTerm *term) {
  FoSymbol *symbol = term->symbol;
  if (symbol->builtin) return symbol->builtin;
  if (symbol->data) smt_sort(writer, fo_sort(writer->logic, symbol->data, term->instance));
  const char *key = smt_key(writer, symbol->id, term->instance),
             *name = g_hash_table_lookup(writer->names, key);
  if (name) return name;
  FoTerm *call = fo_call(writer->logic, symbol, term->instance,
                         variables_like(writer->logic, term->arguments));
  vec_push(writer->logic->arena, &writer->reached, call);
  if (symbol->definition && !symbol->is_recursive &&
      (writer->expands_all || !has_quantifier(symbol->definition))) {
    const char *text = closed_text(writer, call->arguments, fo_unfold(writer->logic, call));
    name = smt_add_name(writer, key, symbol->name);
    g_string_append_printf(writer->declarations, "(define-fun %s %s)\n", name, text);
    return name;
  }
  bool is_shallow = true;
  vec_each (sort, &term->instance) is_shallow &= smt_sort_depth(*sort) < DEEPEST_DEFINED;
  if (is_shallow && symbol->definition) add_equations(writer, call);
  if (is_shallow && symbol->rules.count) add_inductive(writer, call);
  return declare(writer, key, symbol->name, term->arguments, term->sort);
}

// Replaces the largest parts that have none of the variables `inner` by new parameters.
static FoTerm *abstract(FoLogic *logic, FoTerm *term, FoTerms inner, FoTerms *parameters,
                        FoTerms *values) {
  bool is_closed = term->kind != FO_TRIGGER;
  vec_each (variable, &inner) is_closed &= !fo_mentions(term, *variable);
  if (term->kind == FO_LITERAL) return term;
  if (is_closed) {
    vec_push(logic->arena, values, term);
    vec_push(logic->arena, parameters, fo_variable(logic, "x", term->sort));
    return *vec_last(parameters);
  }
  if (!term->arguments.count) return term;
  inner.capacity = inner.count;
  vec_each (variable, &term->bound) vec_push(logic->arena, &inner, *variable);
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  vec_unshare(logic->arena, &copy->arguments);
  vec_each (argument, &copy->arguments)
    *argument = abstract(logic, *argument, inner, parameters, values);
  return copy;
}

// Lambdas of one shape share a function, so that they are equal where their parts are.
static void write_lambda(SmtWriter *writer, GString *out, FoTerm *term) {
  FoLogic *logic = writer->logic;
  FoTerms variables = {0}, values = {0};
  FoTerm *body = abstract(logic, term->arguments.items[0], term->bound, &variables, &values);
  FoTerms parameters = variables;
  vec_push(logic->arena, &variables, term->bound.items[0]);
  const char *key = closed_text(writer, variables, body);
  bool is_new = !g_hash_table_contains(writer->names, key);
  FoTerm *map = fo_term(logic, FO_BUILTIN, term->sort, parameters);
  map->text = declare(writer, key, "lambda", values, term->sort);
  if (is_new)
    add_rule(writer, variables, FO_EQUAL, fo_select(logic, map, term->bound.items[0]), body);
  write_application(writer, out, map->text, values);
}

static void write_variable(SmtWriter *writer, GString *out, const FoTerm *variable) {
  for (int i = writer->bound.count - 1; i >= 0; i--)
    if (writer->bound.items[i] == variable) {
      g_string_append_printf(out, "b%d", i);
      return;
    }
  g_string_append(out, declare(writer, smt_key(writer, variable->id, (FoSorts){0}), variable->text,
                               (FoTerms){0}, variable->sort));
}

// Whether the formula applies the trigger's function to the result of arithmetic, so that each
// instance may call for another.
static bool feeds_itself(const FoTerm *term, const FoTerm *trigger) {
  vec_each (argument, &term->arguments) {
    bool is_computed = (*argument)->kind == FO_CALL && (*argument)->symbol->builtin;
    if ((is_computed && term->kind == FO_CALL && term->symbol == trigger->symbol) ||
        feeds_itself(*argument, trigger))
      return true;
  }
  return false;
}

// Substitution may have left of a trigger something that solvers refuse.
static bool is_usable(const FoTerm *trigger, FoTerms bound) {
  bool is_good = true;
  vec_each (item, &trigger->arguments)
    is_good &= (*item)->kind == FO_CALL || (*item)->kind == FO_SELECT;
  vec_each (variable, &bound) is_good &= fo_mentions(trigger, *variable);
  return is_good;
}

static void write_quantifier(SmtWriter *writer, GString *out, const FoTerm *term) {
  FoTerms triggers = {0};
  for (int i = 1; i < term->arguments.count; i++)
    if (is_usable(term->arguments.items[i], term->bound))
      vec_push(writer->logic->arena, &triggers, term->arguments.items[i]);
  g_string_append(out, term->kind == FO_FORALL ? "(forall " : "(exists ");
  write_binders(writer, out, term->bound);
  if (triggers.count) g_string_append(out, "(! ");
  write_term(writer, out, term->arguments.items[0]);
  vec_each (trigger, &triggers)
    write_application(writer, g_string_append(out, " :pattern "), "", (*trigger)->arguments);
  if (triggers.count &&
      feeds_itself(term->arguments.items[0], triggers.items[0]->arguments.items[0]))
    g_string_append(out, SMT_SELDOM);
  g_string_append(out, triggers.count ? "))" : ")");
  writer->bound.count -= term->bound.count;
}

static void write_test(SmtWriter *writer, GString *out, const FoTerm *term) {
  FoSort *sort = term->arguments.items[0]->sort;
  const char *key = smt_key(writer, term->symbol->id, term->instance);
  smt_sort(writer, sort);
  const char *name = smt_is_native(sort)
                         ? arena_format(writer->logic->arena, "(_ is %s)",
                                        (char *)g_hash_table_lookup(writer->names, key))
                         : declare(writer, smt_key(writer, -term->symbol->id, term->instance), "is",
                                   term->arguments, term->sort);
  write_application(writer, out, name, term->arguments);
}

static void write_term(SmtWriter *writer, GString *out, FoTerm *term) {
  static const char *const names[] = {
      [FO_NOT] = "not", [FO_AND] = "and", [FO_OR] = "or",        [FO_IMPLIES] = "=>",
      [FO_EQUAL] = "=", [FO_IF] = "ite",  [FO_SELECT] = "select"};
  switch (term->kind) {
  case FO_VARIABLE: write_variable(writer, out, term); break;
  case FO_LITERAL:
  case FO_BUILTIN: write_application(writer, out, term->text, term->arguments); break;
  case FO_CALL: write_application(writer, out, symbol_name(writer, term), term->arguments); break;
  case FO_IS: write_test(writer, out, term); break;
  case FO_BY:
  case FO_SO: write_term(writer, out, term->arguments.items[0]); break;
  case FO_FORALL:
  case FO_EXISTS: write_quantifier(writer, out, term); break;
  case FO_LAMBDA: write_lambda(writer, out, term); break;
  case FO_LET:
    g_string_append_printf(out, "(let ((b%d ", writer->bound.count);
    write_term(writer, out, term->arguments.items[1]);
    vec_push(writer->logic->arena, &writer->bound, term->bound.items[0]);
    write_term(writer, g_string_append(out, ")) "), term->arguments.items[0]);
    g_string_append_c(out, ')');
    writer->bound.count--;
    break;
  default: write_application(writer, out, names[term->kind], term->arguments);
  }
}

void smt_assert(SmtWriter *writer, FoTerm *formula) {
  vec_push(writer->logic->arena, &writer->pending, formula);
  while (writer->pending.count) {
    write_term(writer, g_string_append(writer->assertions, "(assert "),
               writer->pending.items[--writer->pending.count]);
    g_string_append(writer->assertions, ")\n");
  }
}
