#include "certify/entailment.h"

#include "certify/elaborate.h"
#include "entail/search/seek.h"
#include "kernel/argument.h"

#include <assert.h>

static json_t *prove(const FlatEntailment *entailment, const Clause *conclusion, Reading reading,
                     Budget *budget) {
  Theory *theory = entailment->theory;
  Sequent statement = entailment_statement(entailment, conclusion);
  Argument argument;
  Model model;
  if (seek_evidence(theory, &statement, budget, &argument, &model) != TRUTH_TRUE ||
      !argument_check(theory->arena, &argument, &statement, &(Sequents){0}))
    return NULL;
  return elaborate_argument(entailment, &argument, reading).tree;
}

// The prover takes several conclusions as the clauses of one predicate.
static json_t *prove_choice(const FlatEntailment *entailment, Budget *budget) {
  Theory *theory = entailment->theory;
  int arity = entailment->variable_count;
  Sort *sorts = arena_array(theory->arena, Sort, arity);
  vec_each (clause, &entailment->conclusions) {
    Sequent both = {entailment->premise, clause->body, .variable_count = clause->variable_count};
    Terms variables = sequent_universals(theory->arena, &both);
    for (int i = 0; i < arity; i++)
      if (term_root(variables.items[i])) sorts[i] = SORT_POINTER;
  }
  Symbol *choice = theory_add_symbol(theory, sorts, arity);
  vec_each (clause, &entailment->conclusions) symbol_add_clause(theory->arena, choice, *clause);
  Atom call = {.symbol = choice, .arguments = choice->parameters.items};
  json_t *evidence = prove(entailment, &(Clause){{.atoms = {&call, 1, 1}}, arity},
                           (Reading){.choice = choice}, budget);
  theory->symbols.count--;
  return evidence;
}

json_t *entailment_prove(const FlatEntailment *entailment, Budget *budget) {
  int count = entailment->conclusions.count;
  if (count <= 1)
    return prove(entailment, count ? entailment->conclusions.items : NULL, (Reading){0}, budget);
  for (int i = 0; i < count; i++) {
    Budget share = {budget->steps / 2 / count}, before = share;
    json_t *evidence =
        prove(entailment, &entailment->conclusions.items[i], (Reading){.conclusion = i}, &share);
    budget_spend(budget, before.steps - share.steps);
    if (evidence) return evidence;
  }
  return prove_choice(entailment, budget);
}

json_t *entailment_prove_framed(FlatEntailment *entailment, Budget *budget) {
  assert(entailment->conclusions.count == 1);
  FlatEntailment inexact = *entailment;
  inexact.is_exact = false;
  FlatEntailment framed = {entailment->theory, entailment->variable_count, entailment->premise,
                           .is_exact = true};
  json_t *evidence =
      prove(&inexact, inexact.conclusions.items, (Reading){.frames = &framed}, budget);
  if (evidence) *entailment = framed;
  return evidence;
}
