#include "prove/transform.h"

// The body of a quantifier or `let`, with new constants for its variables, of which it adds facts.
static FoTerm *open_binder(FoLogic *logic, const FoTerm *term, const ProveFacts **facts) {
  FoTerms constants = {0};
  vec_each (variable, &term->bound)
    vec_push(logic->arena, &constants, fo_variable(logic, (*variable)->text, (*variable)->sort));
  if (term->kind == FO_LET)
    *facts = prove_assume(logic, *facts,
                          fo_binary(logic, FO_EQUAL, constants.items[0], term->arguments.items[1]));
  return fo_substitute(logic, term->arguments.items[0], (FoInstance){0}, term->bound, constants);
}

static bool has_steps(const FoTerm *term) {
  vec_each (argument, &term->arguments)
    if (has_steps(*argument)) return true;
  return term->kind == FO_SO || term->kind == FO_BY;
}

static const ProveFacts *assume(FoLogic *logic, const ProveFacts *facts, FoTerm *formula,
                                ProveParts *parts);

// Assumes what `prove_split` has split, with the steps after `so` that it has proved on the way.
static const ProveFacts *assume_proved(FoLogic *logic, const ProveFacts *facts, FoTerm *formula,
                                       ProveParts *parts) {
  if (formula->kind != FO_AND && formula->kind != FO_SO)
    return formula->kind == FO_EXISTS ? assume(logic, facts, formula, parts)
                                      : prove_assume(logic, facts, formula);
  return assume_proved(logic, assume_proved(logic, facts, formula->arguments.items[0], parts),
                       formula->arguments.items[1], parts);
}

// Assumes a premise, and what `so` derives from it, which becomes a part to prove.
static const ProveFacts *assume(FoLogic *logic, const ProveFacts *facts, FoTerm *formula,
                                ProveParts *parts) {
  FoTerm **items = formula->arguments.items;
  switch (formula->kind) {
  case FO_SO:
    facts = assume(logic, facts, items[0], parts);
    prove_split(logic, facts, items[1], parts);
    return assume_proved(logic, facts, items[1], parts);
  case FO_AND: return assume(logic, assume(logic, facts, items[0], parts), items[1], parts);
  case FO_EXISTS:
  case FO_LET: {
    FoTerm *body = open_binder(logic, formula, &facts);
    return assume(logic, facts, body, parts);
  }
  default: return prove_assume(logic, facts, formula);
  }
}

// A formula that implies this one, with the steps after `by` as conjuncts.
static FoTerm *with_steps(FoLogic *logic, FoTerm *formula) {
  FoKind kind = formula->kind;
  bool is_step = kind == FO_BY;
  if (!is_step && kind != FO_AND && kind != FO_OR && kind != FO_EXISTS && kind != FO_FORALL)
    return formula;
  FoTerm *copy = arena_copy(logic->arena, formula, sizeof *formula);
  vec_unshare(logic->arena, &copy->arguments);
  vec_each (argument, &copy->arguments) *argument = with_steps(logic, *argument);
  if (is_step) copy->kind = FO_AND;
  return copy;
}

void prove_split(FoLogic *logic, const ProveFacts *facts, FoTerm *formula, ProveParts *parts) {
  FoTerm **items = formula->arguments.items;
  switch (formula->kind) {
  case FO_AND:
  case FO_SO:
  case FO_BY: {
    FoTerm *first = items[formula->kind == FO_BY];
    prove_split(logic, facts, first, parts);
    prove_split(logic, assume_proved(logic, facts, first, parts), items[formula->kind != FO_BY],
                parts);
    return;
  }
  case FO_IMPLIES:
    prove_split(logic, assume(logic, facts, items[0], parts), items[1], parts);
    return;
  case FO_NOT:
    prove_split(logic, assume(logic, facts, items[0], parts), logic->falsity, parts);
    return;
  case FO_IF:
    prove_split(logic, prove_assume(logic, facts, items[0]), items[1], parts);
    prove_split(logic, prove_assume(logic, facts, fo_not(logic, items[0])), items[2], parts);
    return;
  case FO_FORALL:
  case FO_LET: {
    FoTerm *body = open_binder(logic, formula, &facts);
    prove_split(logic, facts, body, parts);
    return;
  }
  default:
    if (formula != logic->truth)
      vec_push(logic->arena, parts,
               (ProvePart){facts, has_steps(formula) ? with_steps(logic, formula) : formula});
  }
}

typedef struct {
  FoLogic *logic;
  FoTerms variables;
  FoTerm *body;
} Claim;

// The claim for all its other variables, with `value` for the one at `index`.
static FoTerm *claim_at(const Claim *claim, int index, FoTerm *value) {
  FoLogic *logic = claim->logic;
  FoTerms others = fo_terms_copy(logic, claim->variables.items, claim->variables.count);
  vec_remove(&others, index);
  return fo_substitute(logic, fo_bind(logic, FO_FORALL, others, claim->body), (FoInstance){0},
                       fo_terms(logic, claim->variables.items[index]), fo_terms(logic, value));
}

static FoTerm *induct_on_data(const Claim *claim, int index) {
  FoLogic *logic = claim->logic;
  FoTerm *all = logic->truth, *variable = claim->variables.items[index];
  vec_each (constructor, &variable->sort->type->constructors) {
    FoTerms parts = {0};
    FoTerm *known = logic->truth;
    vec_each (selector, &(*constructor)->selectors) {
      FoTerm *part = fo_variable(logic, "part", fo_project(logic, *selector, variable)->sort);
      vec_push(logic->arena, &parts, part);
      if (fo_sort_equal(part->sort, variable->sort))
        known = fo_binary(logic, FO_AND, known, claim_at(claim, index, part));
    }
    FoTerm *wanted =
        claim_at(claim, index, fo_call(logic, *constructor, variable->sort->arguments, parts));
    all = fo_binary(logic, FO_AND, all,
                    fo_bind(logic, FO_FORALL, parts, fo_binary(logic, FO_IMPLIES, known, wanted)));
  }
  return all;
}

static FoTerm *induct_on_integer(const Claim *claim, int index) {
  FoLogic *logic = claim->logic;
  FoTerm *n = fo_variable(logic, "n", logic->integer);
  FoTerm *known = fo_binary(
      logic, FO_IMPLIES, fo_builtin(logic, ">", logic->boolean, n, fo_integer(logic, "0")),
      claim_at(claim, index, fo_builtin(logic, "-", logic->integer, n, fo_integer(logic, "1"))));
  return fo_bind(logic, FO_FORALL, fo_terms(logic, n),
                 fo_binary(logic, FO_IMPLIES, known, claim_at(claim, index, n)));
}

// Joins each use of the predicate in a rule with what the claim says of it. The claim's body is
// `premise -> conclusion`.
static FoTerm *strengthen(const Claim *claim, FoTerm *term) {
  FoLogic *logic = claim->logic;
  const FoTerm *premise = claim->body->arguments.items[0];
  bool is_use = term->kind == FO_CALL && term->symbol == premise->symbol;
  for (int i = 0; is_use && i < term->instance.count; i++)
    is_use = fo_sort_equal(term->instance.items[i], premise->instance.items[i]);
  if (is_use) {
    FoTerm *said = fo_binary(logic, FO_IMPLIES, fo_rule_inverse(logic, term, premise->arguments),
                             claim->body->arguments.items[1]);
    return fo_binary(logic, FO_AND, term,
                     fo_substitute(logic, fo_bind(logic, FO_FORALL, claim->variables, said),
                                   (FoInstance){0}, (FoTerms){0}, (FoTerms){0}));
  }
  if (!term->arguments.count || term->kind == FO_TRIGGER) return term;
  FoTerm *copy = arena_copy(logic->arena, term, sizeof *term);
  vec_unshare(logic->arena, &copy->arguments);
  vec_each (argument, &copy->arguments) *argument = strengthen(claim, *argument);
  return copy;
}

static FoTerm *induct_on_rules(const Claim *claim) {
  FoLogic *logic = claim->logic;
  const FoTerm *premise = claim->body->arguments.items[0];
  FoTerm *all = logic->truth;
  vec_each (rule, &premise->symbol->rules) {
    FoInstance instance = {premise->symbol->variables, premise->instance};
    all = fo_binary(
        logic, FO_AND, all,
        strengthen(claim, fo_substitute(logic, *rule, instance, (FoTerms){0}, (FoTerms){0})));
  }
  return all;
}

FoTerms prove_inductions(FoLogic *logic, FoTerm *formula) {
  Claim claim = {logic, .body = formula};
  for (; claim.body->kind == FO_FORALL; claim.body = claim.body->arguments.items[0])
    vec_each (variable, &claim.body->bound) vec_push(logic->arena, &claim.variables, *variable);
  FoTerms found = {0};
  const FoTerm *premise = claim.body->kind == FO_IMPLIES ? claim.body->arguments.items[0] : NULL;
  if (premise && premise->kind == FO_CALL && premise->symbol->is_least)
    vec_push(logic->arena, &found, induct_on_rules(&claim));
  for (int i = 0; i < claim.variables.count; i++) {
    const FoType *type = claim.variables.items[i]->sort->type;
    if (type && type->constructors.count > 1)
      vec_push(logic->arena, &found, induct_on_data(&claim, i));
  }
  for (int i = claim.variables.count - 1; i >= 0; i--)
    if (claim.variables.items[i]->sort->type == logic->integer->type)
      vec_push(logic->arena, &found, induct_on_integer(&claim, i));
  return found;
}
