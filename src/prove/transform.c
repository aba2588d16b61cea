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

FoTerm *prove_unfold(FoLogic *logic, FoTerm *formula) {
  FoTerm **items = formula->arguments.items;
  if (formula->kind == FO_CALL && formula->symbol->definition && !formula->symbol->builtin)
    return fo_unfold(logic, formula);
  if (formula->kind == FO_EQUAL && items[0]->sort->type == logic->boolean->type)
    return fo_binary(logic, FO_AND, fo_binary(logic, FO_IMPLIES, items[0], items[1]),
                     fo_binary(logic, FO_IMPLIES, items[1], items[0]));
  if (formula->kind == FO_OR && fo_has_quantifier(items[1]))
    return fo_binary(logic, FO_IMPLIES, fo_not(logic, items[0]), items[1]);
  return NULL;
}

// Assumes the conjuncts one by one, so that the disjunctions among them can be found.
static const ProveFacts *assume_each(FoLogic *logic, const ProveFacts *facts, FoTerm *formula) {
  for (; formula->kind == FO_AND; formula = formula->arguments.items[1])
    facts = assume_each(logic, facts, formula->arguments.items[0]);
  return prove_assume(logic, facts, formula);
}

static void gather_cases(FoLogic *logic, FoTerm *choice, bool is_join, FoTerms *cases) {
  if (choice->kind != FO_OR || choice->is_join != is_join) vec_push(logic->arena, cases, choice);
  else
    vec_each (item, &choice->arguments) gather_cases(logic, *item, is_join, cases);
}

static bool is_choice(const FoTerm *formula, bool of_paths) {
  return formula->kind == FO_OR && (formula->is_join || !of_paths);
}

ProveParts prove_cases(FoLogic *logic, ProvePart part, bool of_paths) {
  FoTerms later = {0};
  const ProveFacts *facts = part.facts;
  for (; facts && !is_choice(facts->formula, of_paths); facts = facts->next)
    vec_push(logic->arena, &later, facts->formula);
  FoTerms cases = {0};
  if (facts) gather_cases(logic, facts->formula, facts->formula->is_join, &cases);
  ProveParts parts = {0};
  vec_each (item, &cases) {
    part.facts = assume_each(logic, facts->next, *item);
    for (int i = later.count - 1; i >= 0; i--)
      part.facts = prove_assume(logic, part.facts, later.items[i]);
    vec_push(logic->arena, &parts, part);
  }
  return parts;
}
