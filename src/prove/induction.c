// Induction, on a claim of the form "for all these variables, these premises give that".
#include "prove/transform.h"

typedef struct {
  FoLogic *logic;
  FoTerms variables, premises;
  FoTerm *conclusion;
} Claim;

static void add_premises(Claim *claim, FoTerm *premise) {
  if (premise->kind != FO_AND) vec_push(claim->logic->arena, &claim->premises, premise);
  else
    vec_each (item, &premise->arguments) add_premises(claim, *item);
}

static Claim claim_of(FoLogic *logic, FoTerm *formula) {
  Claim claim = {.logic = logic};
  while (formula->kind == FO_FORALL || formula->kind == FO_IMPLIES) {
    vec_each (variable, &formula->bound) vec_push(logic->arena, &claim.variables, *variable);
    if (formula->kind == FO_IMPLIES) add_premises(&claim, formula->arguments.items[0]);
    formula = formula->arguments.items[formula->kind == FO_IMPLIES];
  }
  claim.conclusion = formula;
  return claim;
}

// Without its variables, and without the premise `skipped`, which may be NULL.
static FoTerm *body_of(const Claim *claim, const FoTerm *skipped) {
  FoTerm *body = claim->conclusion;
  for (int i = claim->premises.count - 1; i >= 0; i--)
    if (claim->premises.items[i] != skipped)
      body = fo_binary(claim->logic, FO_IMPLIES, claim->premises.items[i], body);
  return body;
}

static FoTerm *replace(FoLogic *logic, FoTerm *term, FoTerm *variable, FoTerm *value) {
  return fo_substitute(logic, term, (FoInstance){0}, fo_terms(logic, variable),
                       fo_terms(logic, value));
}

static FoTerms variables_but(const Claim *claim, const FoTerm *one, const FoTerm *other) {
  FoTerms rest = {0};
  vec_each (variable, &claim->variables)
    if (*variable != one && *variable != other) vec_push(claim->logic->arena, &rest, *variable);
  return rest;
}

// The claim with `value` for `variable`: for the present values of the others, which no prover has
// to guess, and for all values of all but `fixed`.
static FoTerm *hypothesis(const Claim *claim, FoTerm *variable, FoTerm *value,
                          const FoTerm *fixed) {
  FoLogic *logic = claim->logic;
  FoTerms others = variables_but(claim, variable, fixed);
  FoTerm *body = body_of(claim, NULL), *present = replace(logic, body, variable, value);
  if (!others.count) return present;
  FoTerm *general = fo_bind(logic, FO_FORALL, others, body);
  // Bound variables become new ones here, so the value cannot be captured.
  return fo_binary(logic, FO_AND, present, replace(logic, general, variable, value));
}

static FoTerm *induct_on_data(const Claim *claim, FoTerm *variable) {
  FoLogic *logic = claim->logic;
  FoTerm *all = logic->truth;
  vec_each (constructor, &variable->sort->type->constructors) {
    FoTerms parts = {0}, bound = variables_but(claim, variable, NULL);
    FoTerm *known = logic->truth;
    vec_each (selector, &(*constructor)->selectors) {
      FoTerm *part = fo_variable(logic, "part", fo_project(logic, *selector, variable)->sort);
      vec_push(logic->arena, &parts, part);
      vec_push(logic->arena, &bound, part);
      if (fo_sort_equal(part->sort, variable->sort))
        known = fo_binary(logic, FO_AND, known, hypothesis(claim, variable, part, NULL));
    }
    FoTerm *wanted = replace(logic, body_of(claim, NULL), variable,
                             fo_call(logic, *constructor, variable->sort->arguments, parts));
    all = fo_binary(logic, FO_AND, all,
                    fo_bind(logic, FO_FORALL, bound, fo_binary(logic, FO_IMPLIES, known, wanted)));
  }
  return all;
}

// The variable steps towards `limit`, which stays fixed: a number or another variable.
static FoTerm *induct_on_integer(const Claim *claim, FoTerm *variable, FoTerm *limit,
                                 bool is_upward) {
  FoLogic *logic = claim->logic;
  FoTerm *next =
      fo_builtin(logic, is_upward ? "+" : "-", logic->integer, variable, fo_integer(logic, "1"));
  FoTerm *is_apart = fo_builtin(logic, is_upward ? "<" : ">", logic->boolean, variable, limit);
  FoTerm *known = fo_binary(logic, FO_IMPLIES, is_apart, hypothesis(claim, variable, next, limit));
  return fo_bind(logic, FO_FORALL, claim->variables,
                 fo_binary(logic, FO_IMPLIES, known, body_of(claim, NULL)));
}

// What the claim says of the arguments of `use`, which is a call like the premise.
static FoTerm *claim_about(const Claim *claim, const FoTerm *premise, FoTerm *use) {
  FoLogic *logic = claim->logic;
  FoTerms from = {0}, to = {0}, rest = {0};
  FoTerm *body = body_of(claim, premise);
  vec_each (variable, &claim->variables) {
    int place = 0;
    while (place < use->arguments.count && premise->arguments.items[place] != *variable) place++;
    FoTerms *list = place < use->arguments.count ? &from : &rest;
    vec_push(logic->arena, list, *variable);
    if (place < use->arguments.count) vec_push(logic->arena, &to, use->arguments.items[place]);
  }
  for (int i = 0; i < use->arguments.count; i++) {
    FoTerm *own = premise->arguments.items[i], *other = use->arguments.items[i];
    bool is_replaced = false;
    for (int j = 0; j < from.count; j++)
      is_replaced |= from.items[j] == own && to.items[j] == other;
    if (!is_replaced)
      body = fo_binary(logic, FO_IMPLIES, fo_binary(logic, FO_EQUAL, own, other), body);
  }
  return fo_substitute(logic, fo_bind(logic, FO_FORALL, rest, body), (FoInstance){0}, from, to);
}

// Joins each use of the premise's predicate in a rule with what the claim says of it. The rule's
// own conclusion need not be proved again.
static FoTerm *strengthen(const Claim *claim, const FoTerm *premise, FoTerm *term, bool is_last) {
  FoLogic *logic = claim->logic;
  bool is_use = term->kind == FO_CALL && term->symbol == premise->symbol;
  for (int i = 0; is_use && i < term->instance.count; i++)
    is_use = fo_sort_equal(term->instance.items[i], premise->instance.items[i]);
  if (is_use)
    return fo_binary(logic, is_last ? FO_IMPLIES : FO_AND, term, claim_about(claim, premise, term));
  if (!term->arguments.count || term->kind == FO_TRIGGER) return term;
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  vec_unshare(logic->arena, &copy->arguments);
  for (int i = 0; i < copy->arguments.count; i++)
    copy->arguments.items[i] = strengthen(claim, premise, copy->arguments.items[i],
                                          is_last && i == (term->kind == FO_IMPLIES));
  return copy;
}

static FoTerm *induct_on_rules(const Claim *claim, const FoTerm *premise) {
  FoLogic *logic = claim->logic;
  FoTerm *all = logic->truth;
  FoInstance instance = {premise->symbol->variables, premise->instance};
  vec_each (generic, &premise->symbol->rules) {
    FoTerm *rule = fo_substitute(logic, *generic, instance, (FoTerms){0}, (FoTerms){0});
    all = fo_binary(logic, FO_AND, all, strengthen(claim, premise, rule, true));
  }
  return all;
}

// A way to step an integer variable, or with no limit to take apart a variable that is data.
typedef struct {
  FoTerm *variable, *limit;
  bool is_upward;
} Descent;
typedef VEC(Descent) Descents;

static void add_descent(const Claim *claim, Descents *descents, Descent descent) {
  bool is_own = false;
  vec_each (variable, &claim->variables) is_own |= *variable == descent.variable;
  vec_each (known, descents)
    is_own &=
        known->variable != descent.variable || known->is_upward != descent.is_upward ||
        (descent.limit && descent.limit->kind == FO_VARIABLE && known->limit != descent.limit);
  const FoType *type = descent.variable->sort->type;
  bool fits = descent.limit
                  ? type == claim->logic->integer->type && descent.limit != descent.variable
                  : type && type->constructors.count > 1;
  if (is_own && fits) vec_push(claim->logic->arena, descents, descent);
}

// Whether the definition calls its symbol with something else at that place.
static bool changes(const FoTerm *term, const FoSymbol *symbol, int place) {
  vec_each (argument, &term->arguments)
    if (changes(*argument, symbol, place)) return true;
  return term->kind == FO_CALL && term->symbol == symbol &&
         term->arguments.items[place] != symbol->parameters.items[place];
}

// Whether the term has the variable outside calls of defined functions that are no operators.
static bool is_operand(const FoTerm *term, const FoTerm *variable) {
  if (term->kind == FO_CALL && term->symbol->definition && term->arguments.count > 2) return false;
  vec_each (argument, &term->arguments)
    if (is_operand(*argument, variable)) return true;
  return term == variable;
}

static bool compares(const FoTerm *term, const FoTerm *a, const FoTerm *b) {
  if (term->kind != FO_IF) return false;
  FoTerm *const *items = term->arguments.items;
  return (is_operand(items[0], a) && is_operand(items[0], b) && items[0]->arguments.count == 2 &&
          items[0]->kind != FO_EQUAL) ||
         compares(items[1], a, b) || compares(items[2], a, b);
}

// Follows the recursion of the functions that the term calls. An integer steps towards the
// neighbouring argument with which the function compares it, or else towards 0.
static void find_descents(const Claim *claim, const FoTerm *term, Descents *descents) {
  FoLogic *logic = claim->logic;
  FoTerm **items = term->arguments.items;
  int count = term->arguments.count;
  for (int i = 0; i < count; i++) {
    find_descents(claim, items[i], descents);
    if (term->kind != FO_CALL || !term->symbol->definition ||
        !changes(term->symbol->definition, term->symbol, i))
      continue;
    add_descent(claim, descents, (Descent){.variable = items[i]});
    for (int j = i - 1; j <= i + 1; j += 2)
      if (j >= 0 && j < count && items[j]->kind == FO_VARIABLE &&
          items[j]->sort->type == logic->integer->type &&
          compares(term->symbol->definition, term->symbol->parameters.items[i],
                   term->symbol->parameters.items[j]))
        add_descent(claim, descents, (Descent){items[i], items[j], j > i});
    add_descent(claim, descents, (Descent){items[i], fo_integer(logic, "0"), false});
  }
}

FoTerms prove_inductions(FoLogic *logic, FoTerm *formula, bool is_eager) {
  Claim claim = claim_of(logic, formula);
  FoTerms found = {0};
  vec_each (premise, &claim.premises)
    if ((*premise)->kind == FO_CALL && (*premise)->symbol->is_least)
      vec_push(logic->arena, &found, induct_on_rules(&claim, *premise));
  Descents descents = {0};
  find_descents(&claim, claim.conclusion, &descents);
  vec_each (premise, &claim.premises) find_descents(&claim, *premise, &descents);
  for (int i = descents.count - 1; !is_eager && i >= 0; i--)
    if (descents.items[i].limit) vec_remove(&descents, i);
  vec_each (variable, &claim.variables)
    if (is_eager) add_descent(&claim, &descents, (Descent){.variable = *variable});
  for (int i = claim.variables.count - 1; is_eager && i >= 0; i--)
    add_descent(&claim, &descents,
                (Descent){claim.variables.items[i], fo_integer(logic, "0"), false});
  vec_each (descent, &descents)
    vec_push(logic->arena, &found,
             descent->limit
                 ? induct_on_integer(&claim, descent->variable, descent->limit, descent->is_upward)
                 : induct_on_data(&claim, descent->variable));
  return found;
}
