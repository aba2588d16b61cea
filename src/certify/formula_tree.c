#include "certify/formula_tree.h"

FlatEntailment entailment_of_statement(Theory *theory, const Sequent *statement) {
  FlatEntailment entailment = {theory, .premise = statement->left, .is_exact = !statement->is_open};
  Terms universals = sequent_universals(theory->arena, statement);
  for (int i = 0; i < universals.count; i++)
    if (universals.items[i] != TERM_ZERO) entailment.variable_count = i + 1;
  if (terms_contain(&statement->right.facts, TERM_FALSE)) return entailment;
  Clause conclusion = {.variable_count = statement->variable_count};
  formula_conjoin(theory->arena, &conclusion.body, &statement->right,
                  &(Instantiation){.theory = theory});
  vec_push(theory->arena, &entailment.conclusions, conclusion);
  return entailment;
}

Sequent entailment_statement(const FlatEntailment *entailment, const Clause *conclusion) {
  Theory *theory = entailment->theory;
  int count = entailment->variable_count;
  Sequent statement = {.left = entailment->premise, .variable_count = count};
  if (conclusion) {
    statement.right = conclusion->body;
    statement.variable_count = conclusion->variable_count;
  }
  Terms universals = sequent_universals(theory->arena, &statement);
  statement.right = (Formula){0};
  if (conclusion)
    formula_conjoin(theory->arena, &statement.right, &conclusion->body,
                    &(Instantiation){theory, universals.items, count, 0, true});
  else vec_push(theory->arena, &statement.right.facts, TERM_FALSE);
  statement.is_open = !entailment->is_exact;
  return statement;
}

static int flat_number(const void *offset, Term variable) {
  return variable_number(variable) + (variable_is_existential(variable) ? *(const int *)offset : 0);
}

Numbering flat_numbering(const int *offset) { return (Numbering){flat_number, offset}; }

json_t *flat_sums_tree(const Term *sums, int count, int offset) {
  json_t *list = json_array();
  for (int i = 0; i < count; i++)
    json_array_append_new(list, sum_tree(sums[i], flat_numbering(&offset)));
  return list;
}

json_t *flat_facts_tree(const Terms *facts, int offset) {
  json_t *list = json_array();
  vec_each (fact, facts)
    json_array_append_new(list, fact_tree(linear_fact_of(*fact), flat_numbering(&offset)));
  return list;
}

json_t *formula_tree_at(const Formula *formula, int offset) {
  json_t *atoms = json_array();
  vec_each (atom, &formula->atoms) {
    const Symbol *symbol = atom->symbol;
    json_t *head = tree_make(symbol->is_record ? "Struct" : "Call", "i", symbol->index);
    json_array_append_new(atoms, tree_make("Atom", "tt", head,
                                           flat_sums_tree(atom->arguments, symbol->arity, offset)));
  }
  return tree_make("Formula", "tt", flat_facts_tree(&formula->facts, offset), atoms);
}

json_t *formula_tree(const Formula *formula) { return formula_tree_at(formula, 0); }

json_t *clause_tree(const Clause *clause, int parameters) {
  return tree_make("Exists", "it", clause->variable_count - parameters,
                   formula_tree(&clause->body));
}

json_t *theory_tree(const Theory *theory) {
  json_t *list = json_array();
  vec_each (symbol, &theory->symbols) {
    json_t *clauses = json_array();
    vec_each (clause, &(*symbol)->clauses)
      json_array_append_new(clauses, clause_tree(clause, (*symbol)->arity));
    json_array_append_new(list, clauses);
  }
  return list;
}

json_t *entailment_tree(const FlatEntailment *entailment) {
  json_t *conclusions = json_array();
  vec_each (clause, &entailment->conclusions)
    json_array_append_new(conclusions, clause_tree(clause, entailment->variable_count));
  return tree_make("Entailment", "tittb", theory_tree(entailment->theory),
                   entailment->variable_count, formula_tree(&entailment->premise), conclusions,
                   entailment->is_exact);
}
