// The axioms that say what defined symbols, data types and maps mean.
#include "prove/problem.h"

enum { DEEPEST_DEFINED = 6 };

FoTerms problem_variables_like(FoLogic *logic, FoTerms terms) {
  FoTerms variables = {0};
  vec_each (term, &terms)
    vec_push(logic->arena, &variables, fo_variable(logic, "x", (*term)->sort));
  return variables;
}

void problem_add_rule(ProblemWriter *writer, FoTerms variables, FoKind kind, FoTerm *trigger,
                      FoTerm *meaning) {
  FoLogic *logic = writer->logic;
  FoTerm *rule = fo_bind(logic, FO_FORALL, variables, fo_binary(logic, kind, trigger, meaning));
  if (variables.count)
    vec_push(logic->arena, &rule->arguments,
             fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, trigger)));
  vec_push(logic->arena, &writer->pending, rule);
}

// The variable whose constructor the term asks for before all else.
static const FoTerm *variable_tested(const FoSymbol *symbol) {
  const FoTerm *term = symbol->definition;
  while (term->kind == FO_LET || term->kind == FO_IF || term->kind == FO_AND || term->kind == FO_OR)
    term = term->arguments.items[0];
  return symbol->is_recursive && term->kind == FO_IS ? term->arguments.items[0] : NULL;
}

// A recursive function gets an equation for each constructor, so that it unfolds only so far.
static void add_equations(ProblemWriter *writer, FoTerm *call) {
  FoLogic *logic = writer->logic;
  const FoTerm *tested =
      writer->transformations & PROVE_WHOLE_DEFINITIONS ? NULL : variable_tested(call->symbol);
  for (int i = 0; i < call->arguments.count; i++) {
    FoSort *sort = call->arguments.items[i]->sort;
    if (call->symbol->parameters.items[i] != tested) continue;
    vec_each (constructor, &sort->type->constructors) {
      FoTerms parts = {0}, arguments = call->arguments;
      vec_each (selector, &(*constructor)->selectors)
        vec_push(logic->arena, &parts, fo_project(logic, *selector, arguments.items[i]));
      parts = problem_variables_like(logic, parts);
      vec_unshare(logic->arena, &arguments);
      FoTerms variables = fo_terms_copy(logic, arguments.items, arguments.count);
      vec_remove(&variables, i);
      vec_each (part, &parts) vec_push(logic->arena, &variables, *part);
      arguments.items[i] = fo_call(logic, *constructor, sort->arguments, parts);
      FoTerm *left = fo_call(logic, call->symbol, call->instance, arguments);
      problem_add_rule(writer, variables, FO_EQUAL, left, fo_unfold(logic, left));
    }
    return;
  }
  FoTerm *body = fo_unfold(logic, call);
  problem_add_rule(writer, call->arguments, FO_EQUAL, call, body);
  // An abbreviation of another call is recognised there too, as a macro would be.
  if (call->arguments.count && !call->symbol->is_recursive && body->kind == FO_CALL &&
      !body->symbol->builtin && !body->symbol->data)
    vec_push(logic->arena, &(*vec_last(&writer->pending))->arguments,
             fo_term(logic, FO_TRIGGER, logic->boolean, fo_terms(logic, body)));
}

static void add_inductive(ProblemWriter *writer, FoTerm *call) {
  FoLogic *logic = writer->logic;
  FoTerm *cases = logic->falsity;
  vec_each (generic, &call->symbol->rules) {
    FoTerm *rule =
        fo_substitute(logic, *generic, (FoInstance){call->symbol->variables, call->instance},
                      (FoTerms){0}, (FoTerms){0});
    vec_push(logic->arena, &writer->pending, rule);
    cases = fo_binary(logic, FO_OR, cases, fo_rule_inverse(logic, rule, call->arguments));
  }
  problem_add_rule(writer, call->arguments, FO_IMPLIES, call, cases);
}

void problem_add_meaning(ProblemWriter *writer, FoTerm *call) {
  const FoSymbol *symbol = call->symbol;
  vec_each (sort, &call->instance)
    if (problem_sort_depth(*sort) >= DEEPEST_DEFINED) return;
  if (writer->hides_recursion && (symbol->is_recursive || symbol->rules.count)) return;
  if (writer->transformations & PROVE_UNFOLD_ON_SIGHT && symbol->is_recursive &&
      symbol->definition && !variable_tested(symbol))
    return;
  if (symbol->definition) add_equations(writer, call);
  if (symbol->rules.count) add_inductive(writer, call);
}

// The constructors of terms would work these out at once.
static FoTerm *plain_test(FoLogic *logic, FoSymbol *constructor, FoTerm *value) {
  FoTerm *test = fo_term(logic, FO_IS, logic->boolean, fo_terms(logic, value));
  test->symbol = constructor, test->instance = value->sort->arguments;
  return test;
}

static void add_constructor(ProblemWriter *writer, FoSymbol *constructor, FoTerms parts,
                            FoSort *sort) {
  FoLogic *logic = writer->logic;
  FoTerm *built = fo_call(logic, constructor, sort->arguments, parts), *all = logic->truth;
  for (int i = 0; i < parts.count; i++) {
    FoTerm *part =
        fo_call(logic, constructor->selectors.items[i], sort->arguments, fo_terms(logic, built));
    all = fo_binary(logic, FO_AND, all, fo_binary(logic, FO_EQUAL, part, parts.items[i]));
  }
  vec_each (other, &sort->type->constructors) {
    FoTerm *test = plain_test(logic, *other, built);
    all = fo_binary(logic, FO_AND, all, *other == constructor ? test : fo_not(logic, test));
  }
  vec_push(logic->arena, &writer->pending, fo_bind(logic, FO_FORALL, parts, all));
}

void problem_add_data(ProblemWriter *writer, FoSort *sort) {
  FoLogic *logic = writer->logic;
  FoTerm *value = fo_variable(logic, "x", sort), *any = logic->falsity;
  vec_each (constructor, &sort->type->constructors) {
    FoTerms parts = {0};
    vec_each (selector, &(*constructor)->selectors)
      vec_push(logic->arena, &parts, fo_project(logic, *selector, value));
    add_constructor(writer, *constructor, problem_variables_like(logic, parts), sort);
    FoTerm *built = fo_call(logic, *constructor, sort->arguments, parts);
    any = fo_binary(logic, FO_OR, any, fo_binary(logic, FO_EQUAL, value, built));
  }
  vec_push(logic->arena, &writer->pending, fo_bind(logic, FO_FORALL, fo_terms(logic, value), any));
}

void problem_add_store(ProblemWriter *writer, FoTerm *call) {
  FoLogic *logic = writer->logic;
  FoTerm **parts = call->arguments.items, *key = fo_variable(logic, "key", parts[1]->sort);
  problem_add_rule(writer, fo_terms(logic, parts[0], parts[1], parts[2], key), FO_EQUAL,
                   fo_select(logic, call, key),
                   fo_if(logic, fo_binary(logic, FO_EQUAL, key, parts[1]), parts[2],
                         fo_select(logic, parts[0], key)));
}

void problem_add_products(ProblemWriter *writer) {
  if (!g_hash_table_add(writer->names, "products")) return;
  g_string_append(
      writer->declarations,
      "(declare-fun times (Int Int) Int)\n"
      "(declare-fun quotient (Int Int) Int)\n"
      "(declare-fun remainder (Int Int) Int)\n"
      "(assert (forall ((a Int) (b Int)) (! (let ((t (times a b))) (and (= t (* a b))"
      " (= t (times b a)) (=> (= a 0) (= t 0)) (=> (= a 1) (= t b)) (=> (= a 2) (= t (* 2 b)))"
      " (=> (and (> a 0) (>= b 0)) (>= t b)) (=> (and (> a 1) (>= b 0)) (>= t (* 2 b)))"
      " (=> (and (< a 0) (>= b 0)) (<= t (- b))) (=> (and (< a 0) (< b 0)) (>= t (- b)))))"
      " :pattern ((times a b)))))\n"
      "(assert (forall ((a Int) (b Int) (c Int)) (! (let ((t (+ (times a c) c)))"
      " (and (=> (and (< a b) (>= c 0)) (<= t (times b c))) (=> (= b (+ a 1)) (= t (times b c)))))"
      " :pattern ((times a c) (times b c)))))\n"
      "(assert (forall ((a Int) (b Int) (c Int))"
      " (! (= (times a (times b c)) (times b (times a c))) :pattern ((times a (times b c))))))\n"
      "(assert (forall ((a Int) (b Int)) (! (let ((q (quotient a b)) (r (remainder a b)))"
      " (=> (not (= b 0)) (and (= a (+ (times b q) r)) (<= 0 r) (< r (ite (< b 0) (- b) b)))))"
      " :pattern ((quotient a b)) :pattern ((remainder a b)))))\n");
}
