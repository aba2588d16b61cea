// Terms, and the declarations and definitions of their symbols.
#include "prove/problem.h"

static bool has(const ProblemWriter *writer, unsigned transformation) {
  return writer->transformations & transformation;
}

static const char *bind(ProblemWriter *writer, FoTerms variables) {
  g_autoptr(GString) text = g_string_new(NULL);
  vec_each (variable, &variables) {
    char name[16];
    g_snprintf(name, sizeof name, "B%d", writer->bound.count);
    if (text->len) g_string_append(text, writer->syntax->between_binders);
    problem_fill(text, writer->syntax->binder, name, problem_sort(writer, (*variable)->sort), NULL);
    vec_push(writer->logic->arena, &writer->bound, *variable);
  }
  return arena_string(writer->logic->arena, text->str);
}

static void write_application(ProblemWriter *writer, GString *out, const char *name,
                              FoTerms arguments) {
  const ProveSyntax *syntax = writer->syntax;
  if (arguments.count) g_string_append(out, syntax->before_name);
  g_string_append(out, name);
  for (int i = 0; i < arguments.count; i++) {
    g_string_append(out, i ? syntax->between_arguments : syntax->after_name);
    problem_write_term(writer, out, arguments.items[i]);
  }
  if (arguments.count) g_string_append_c(out, ')');
}

static void write_pattern(ProblemWriter *writer, GString *out, const char *pattern,
                          FoTerms arguments) {
  for (const char *at = pattern; *at; at++) {
    if (*at == '%' && at[1] > '0' && at[1] <= '0' + MIN(arguments.count, 9))
      problem_write_term(writer, out, arguments.items[*++at - '1']);
    else g_string_append_c(out, *at);
  }
}

static const char *declare(ProblemWriter *writer, const char *key, const char *hint,
                           FoTerms arguments, FoSort *sort) {
  const char *name = g_hash_table_lookup(writer->names, key);
  if (name) return name;
  g_autoptr(GString) sorts = g_string_new(NULL);
  vec_each (argument, &arguments) {
    if (sorts->len) g_string_append(sorts, writer->syntax->between_parameters);
    g_string_append(sorts, problem_sort(writer, (*argument)->sort));
  }
  const char *result = problem_sort(writer, sort);
  name = problem_add_name(writer, key, hint);
  problem_fill(writer->declarations,
               arguments.count ? writer->syntax->function : writer->syntax->constant, name,
               sorts->str, result);
  return name;
}

// Writes `((parameters)) sort body` apart from whatever is bound now.
static const char *closed_text(ProblemWriter *writer, FoTerms parameters, FoTerm *body) {
  FoTerms bound = writer->bound;
  writer->bound = (FoTerms){0};
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_append_printf(text, "(%s) ", bind(writer, parameters));
  g_string_append_printf(text, "%s ", problem_sort(writer, body->sort));
  problem_write_term(writer, text, body);
  writer->bound = bound;
  return arena_string(writer->logic->arena, text->str);
}

static bool is_macro(const ProblemWriter *writer, const FoSymbol *symbol) {
  return symbol->definition && !symbol->is_recursive && !has(writer, PROVE_DEFINITIONS_AS_AXIOMS) &&
         !symbol->is_trigger && !problem_is_builtin(writer, symbol) &&
         (has(writer, PROVE_EXPAND_DEFINITIONS) || !fo_has_quantifier(symbol->definition));
}

// With `is_known` the prover has the symbol, which then needs no declaration.
static const char *symbol_name(ProblemWriter *writer, const FoTerm *term, bool is_known) {
  FoSymbol *symbol = term->symbol;
  if (symbol->data) problem_sort(writer, fo_sort(writer->logic, symbol->data, term->instance));
  const char *key = problem_key(writer, symbol->id, term->instance),
             *name = g_hash_table_lookup(writer->names, key);
  if (name) return name;
  FoTerm *call = fo_call(writer->logic, symbol, term->instance,
                         problem_variables_like(writer->logic, term->arguments));
  vec_push(writer->logic->arena, &writer->reached, call);
  if (is_known) return problem_add_name(writer, key, symbol->name);
  if (is_macro(writer, symbol)) {
    const char *text = closed_text(writer, call->arguments, fo_unfold(writer->logic, call));
    name = problem_add_name(writer, key, symbol->name);
    g_string_append_printf(writer->declarations, "(define-fun %s %s)\n", name, text);
    return name;
  }
  problem_add_meaning(writer, call);
  return declare(writer, key, symbol->name, term->arguments, term->sort);
}

// For a product or division of unknowns, the function that may stand for it. Otherwise NULL.
static const char *nonlinear_name(const char *name, const FoTerm *term) {
  const char *other = strcmp(name, "*") == 0                               ? "times"
                      : strcmp(name, "div") == 0 || strcmp(name, "/") == 0 ? "quotient"
                      : strcmp(name, "mod") == 0                           ? "remainder"
                                                                           : NULL;
  FoTerm **parts = term->arguments.items;
  if (!other || parts[1]->kind == FO_LITERAL) return NULL;
  return *name == '*' && parts[0]->kind == FO_LITERAL ? NULL : other;
}

static bool hides_product(const ProblemWriter *writer, const char *name, const FoTerm *term) {
  return has(writer, PROVE_PRODUCTS_AS_AXIOMS) && writer->syntax->is_smtlib &&
         term->sort->type == writer->logic->integer->type && nonlinear_name(name, term);
}

static const char *pattern_of_builtin(ProblemWriter *writer, const char *name, const FoTerm *term) {
  if (!writer->driver->symbols.count) return NULL;
  bool is_known = problem_builtin_sort(writer, term->sort);
  vec_each (argument, &term->arguments)
    is_known = is_known && problem_builtin_sort(writer, (*argument)->sort);
  if (strcmp(name, "-") == 0 && term->arguments.count == 1) name = "negate";
  return is_known ? prove_builtin(writer->driver->symbols, name) : NULL;
}

// Applies a function of SMT-LIB. To a prover that lacks it, it is an arbitrary function.
static void write_builtin(ProblemWriter *writer, GString *out, const char *name,
                          const FoTerm *term) {
  if (nonlinear_name(name, term)) writer->features |= PROVE_HAS_PRODUCTS;
  if (hides_product(writer, name, term)) {
    problem_add_products(writer);
    name = nonlinear_name(name, term);
  }
  const char *pattern = pattern_of_builtin(writer, name, term);
  if (pattern) {
    write_pattern(writer, out, pattern, term->arguments);
    return;
  }
  bool is_store = strcmp(name, "store") == 0;
  bool is_hidden = has(writer, PROVE_MAPS_AS_AXIOMS) && (is_store || term->kind == FO_SELECT);
  if (!writer->syntax->is_smtlib || is_hidden) {
    Arena *arena = writer->logic->arena;
    FoSorts sorts = {0};
    vec_push(arena, &sorts, term->sort);
    vec_each (argument, &term->arguments) vec_push(arena, &sorts, (*argument)->sort);
    const char *key = arena_format(arena, "%s %s", name, problem_key(writer, 0, sorts));
    if (is_store && !g_hash_table_contains(writer->names, key)) {
      FoTerm *call = arena_copy(arena, term, sizeof *term);
      call->arguments = problem_variables_like(writer->logic, term->arguments);
      problem_add_store(writer, call);
    }
    name = declare(writer, key, name, term->arguments, term->sort);
  }
  write_application(writer, out, name, term->arguments);
}

bool problem_is_builtin(const ProblemWriter *writer, const FoSymbol *symbol) {
  return symbol->builtin && (!symbol->is_bitwise || has(writer, PROVE_NATIVE_BIT_VECTORS));
}

// `text` is how the call was written.
static void note_sighting(ProblemWriter *writer, FoTerm *call, const char *text) {
  vec_each (variable, &writer->bound)
    if (fo_mentions(call, *variable)) return;
  if (g_hash_table_add(writer->names, arena_format(writer->logic->arena, "call %s", text)))
    vec_push(writer->logic->arena, &writer->sighted, call);
}

static void write_call(ProblemWriter *writer, GString *out, FoTerm *term) {
  const FoSymbol *symbol = term->symbol;
  const char *pattern = prove_builtin(writer->driver->symbols, symbol->path);
  if (symbol->is_bitwise) writer->features |= PROVE_HAS_BIT_VECTORS;
  if (!pattern && problem_is_builtin(writer, symbol)) {
    if (symbol->is_bitwise) symbol_name(writer, term, true);
    write_builtin(writer, out, symbol->builtin, term);
    return;
  }
  const char *name = symbol_name(writer, term, pattern);
  size_t start = out->len;
  if (pattern) write_pattern(writer, out, pattern, term->arguments);
  else write_application(writer, out, name, term->arguments);
  if (has(writer, PROVE_UNFOLD_ON_SIGHT) && symbol->is_recursive && symbol->definition)
    note_sighting(writer, term, out->str + start);
}

static void write_literal(ProblemWriter *writer, GString *out, const FoTerm *term) {
  const char *text = term->text, *pattern = prove_builtin(writer->driver->symbols, "integer");
  if (term->sort->type == writer->logic->boolean->type)
    g_string_append(out, *text == 't' ? writer->syntax->truth : writer->syntax->falsity);
  else if (!pattern || term->sort->type != writer->logic->integer->type)
    write_builtin(writer, out, text, term);
  else if (*text != '(') problem_fill(out, pattern, text, NULL, NULL);
  else
    problem_fill(out, pattern,
                 arena_format(writer->logic->arena, "-%.*s", (int)strlen(text) - 4, text + 3), NULL,
                 NULL);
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

// A call or a read that has the variable as an argument, and otherwise only variables; or NULL.
static FoTerm *find_use(FoTerm *term, const FoTerm *variable) {
  bool is_use = false,
       is_plain = term->kind == FO_SELECT ||
                  (term->kind == FO_CALL && !term->symbol->builtin && !term->symbol->definition);
  vec_each (argument, &term->arguments) {
    FoTerm *inner = term->bound.count ? NULL : find_use(*argument, variable);
    if (inner) return inner;
    is_use |= *argument == variable;
    is_plain &= (*argument)->kind == FO_VARIABLE;
  }
  return is_use && is_plain ? term : NULL;
}

// Lambdas of one shape share a function, so that they are equal where their parts are.
static void write_lambda(ProblemWriter *writer, GString *out, FoTerm *term) {
  FoLogic *logic = writer->logic;
  FoTerms variables = {0}, values = {0};
  FoTerm *body = abstract(logic, term->arguments.items[0], term->bound, &variables, &values);
  FoTerms parameters = variables;
  vec_push(logic->arena, &variables, term->bound.items[0]);
  const char *key = closed_text(writer, variables, body);
  bool is_new = !g_hash_table_contains(writer->names, key);
  const char *name = declare(writer, key, "lambda", values, term->sort);
  if (is_new) {
    FoSymbol *symbol = fo_symbol_new(logic, name, (FoSorts){0}, term->sort);
    g_hash_table_insert(writer->names, (void *)problem_key(writer, symbol->id, (FoSorts){0}),
                        (void *)name);
    FoTerm *map = fo_call(logic, symbol, (FoSorts){0}, parameters);
    problem_add_rule(writer, variables, FO_EQUAL, fo_select(logic, map, term->bound.items[0]),
                     body);
    FoTerm *use = has(writer, PROVE_EAGER_LAMBDAS) ? find_use(body, term->bound.items[0]) : NULL;
    if (use && parameters.count)
      vec_push(logic->arena, &(*vec_last(&writer->pending))->arguments,
               fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, map, use)));
  }
  write_application(writer, out, name, values);
}

static void write_variable(ProblemWriter *writer, GString *out, const FoTerm *variable) {
  for (int i = writer->bound.count - 1; i >= 0; i--)
    if (writer->bound.items[i] == variable) {
      g_string_append_printf(out, "B%d", i);
      return;
    }
  g_string_append(out, declare(writer, problem_key(writer, variable->id, (FoSorts){0}),
                               variable->text, (FoTerms){0}, variable->sort));
}

static bool is_application(const FoTerm *term) {
  return term->kind == FO_SELECT ||
         (term->kind == FO_CALL && !term->symbol->builtin && !term->symbol->data);
}

// Whether the formula applies something to what it computes or reads from one of the variables, so
// that each instance may call for another.
static bool feeds_itself(const FoTerm *term, FoTerms variables) {
  vec_each (item, &term->arguments) {
    const FoTerm *argument = *item;
    bool is_new = argument->kind == FO_CALL
                      ? argument->symbol->builtin || argument->symbol == term->symbol
                      : argument->kind == FO_SELECT && item != term->arguments.items;
    vec_each (variable, &variables)
      if (is_new && is_application(term) && fo_sort_equal(argument->sort, (*variable)->sort) &&
          fo_mentions(argument, *variable))
        return true;
    if (feeds_itself(argument, variables)) return true;
  }
  return false;
}

static bool can_be_matched(const ProblemWriter *writer, const FoTerm *term) {
  if (term->kind == FO_CALL && is_macro(writer, term->symbol) &&
      !can_be_matched(writer, term->symbol->definition))
    return false;
  vec_each (argument, &term->arguments)
    if (term->kind != FO_LAMBDA && !can_be_matched(writer, *argument)) return false;
  return term->kind < FO_NOT || term->kind == FO_SELECT || term->kind == FO_LAMBDA;
}

static bool can_head_trigger(const FoTerm *term) {
  if (term->kind != FO_CALL) return term->kind == FO_SELECT;
  const char *name = term->symbol->builtin;
  return !name || term->symbol->is_bitwise || strcmp(name, "store") == 0 ||
         nonlinear_name(name, term);
}

// Substitution may have left of a trigger something that solvers refuse.
static bool is_usable(const ProblemWriter *writer, const FoTerm *trigger, FoTerms bound) {
  bool is_good = !has(writer, PROVE_DROP_TRIGGERS);
  vec_each (item, &trigger->arguments)
    is_good &= can_head_trigger(*item) && can_be_matched(writer, *item);
  vec_each (variable, &bound) is_good &= fo_mentions(trigger, *variable);
  return is_good;
}

static void write_quantifier(ProblemWriter *writer, GString *out, const FoTerm *term) {
  FoTerms triggers = {0};
  for (int i = 1; i < term->arguments.count; i++)
    if (is_usable(writer, term->arguments.items[i], term->bound))
      vec_push(writer->logic->arena, &triggers, term->arguments.items[i]);
  problem_fill(out, term->kind == FO_FORALL ? writer->syntax->forall : writer->syntax->exists,
               bind(writer, term->bound), NULL, NULL);
  bool is_heavy = has(writer, PROVE_WEIGH_TRIGGERS) && writer->syntax->is_smtlib &&
                  feeds_itself(term->arguments.items[0], term->bound);
  if (triggers.count || is_heavy) g_string_append(out, "(! ");
  problem_write_term(writer, out, term->arguments.items[0]);
  vec_each (trigger, &triggers)
    write_application(writer, g_string_append(out, " :pattern "), "", (*trigger)->arguments);
  if (is_heavy) g_string_append(out, " :weight 5");
  g_string_append(out, triggers.count || is_heavy ? "))" : ")");
  writer->bound.count -= term->bound.count;
}

static void write_test(ProblemWriter *writer, GString *out, const FoTerm *term) {
  FoSort *sort = term->arguments.items[0]->sort;
  const char *key = problem_key(writer, term->symbol->id, term->instance);
  problem_sort(writer, sort);
  const char *name = problem_is_native(writer, sort)
                         ? arena_format(writer->logic->arena, "(_ is %s)",
                                        (char *)g_hash_table_lookup(writer->names, key))
                         : declare(writer, problem_key(writer, -term->symbol->id, term->instance),
                                   "is", term->arguments, term->sort);
  write_application(writer, out, name, term->arguments);
}

static void write_let(ProblemWriter *writer, GString *out, const FoTerm *term) {
  FoTerm *body = term->arguments.items[0], *value = term->arguments.items[1];
  if (has(writer, PROVE_INLINE_LETS)) {
    problem_write_term(writer, out,
                       fo_substitute(writer->logic, body, (FoInstance){0}, term->bound,
                                     fo_terms(writer->logic, value)));
    return;
  }
  g_string_append_printf(out, "(let ((B%d ", writer->bound.count);
  problem_write_term(writer, out, value);
  vec_push(writer->logic->arena, &writer->bound, term->bound.items[0]);
  problem_write_term(writer, g_string_append(out, ")) "), body);
  g_string_append_c(out, ')');
  writer->bound.count--;
}

void problem_write_term(ProblemWriter *writer, GString *out, FoTerm *term) {
  switch (term->kind) {
  case FO_VARIABLE: write_variable(writer, out, term); break;
  case FO_LITERAL: write_literal(writer, out, term); break;
  case FO_BUILTIN: write_builtin(writer, out, term->text, term); break;
  case FO_SELECT: write_builtin(writer, out, "select", term); break;
  case FO_CALL: write_call(writer, out, term); break;
  case FO_IS: write_test(writer, out, term); break;
  case FO_BY:
  case FO_SO: problem_write_term(writer, out, term->arguments.items[0]); break;
  case FO_FORALL:
  case FO_EXISTS: write_quantifier(writer, out, term); break;
  case FO_LAMBDA: write_lambda(writer, out, term); break;
  case FO_LET: write_let(writer, out, term); break;
  default: {
    bool is_equivalence = term->kind == FO_EQUAL &&
                          term->arguments.items[0]->sort->type == writer->logic->boolean->type;
    write_pattern(writer, out,
                  is_equivalence ? writer->syntax->equivalence
                                 : writer->syntax->connectives[term->kind],
                  term->arguments);
  }
  }
}

void problem_assert(ProblemWriter *writer, FoTerm *formula) {
  vec_push(writer->logic->arena, &writer->pending, formula);
  for (bool is_first = true; writer->pending.count; is_first = false) {
    FoTerm *next = writer->pending.items[--writer->pending.count];
    if (!is_first && has(writer, PROVE_DROP_QUANTIFIERS) && fo_has_quantifier(next)) continue;
    char number[16];
    g_snprintf(number, sizeof number, "%d", ++writer->assertion_count);
    problem_fill(writer->assertions, writer->syntax->before_assertion, number, NULL, NULL);
    problem_write_term(writer, writer->assertions, next);
    g_string_append(writer->assertions, writer->syntax->after_assertion);
  }
}
