// Flat formulas as the trees of coq/Definitions.v. A record is `Struct k` and a predicate `Call k`,
// where k is the index of its symbol.
#pragma once

#include "certify/linear_tree.h"
#include "entail/calculus/sequent.h"

// All variables are universal ones of the theory's making. As in a predicate's clause, those of a
// conclusion are existential from `variable_count` on.
typedef struct {
  Theory *theory;
  int variable_count;
  Formula premise;
  VEC(Clause) conclusions;
  bool is_exact;
} FlatEntailment;

// Of a statement whose existential variables are numbered after all the others.
FlatEntailment entailment_of_statement(Theory *theory, const Sequent *statement);

// The statement that the premise entails one clause, or false if that is NULL.
Sequent entailment_statement(const FlatEntailment *entailment, const Clause *conclusion);

// Universal variable n is Coq's variable n, and existential variable n is its `*offset + n`.
Numbering flat_numbering(const int *offset);

json_t *flat_sums_tree(const Term *sums, int count, int offset);
json_t *flat_facts_tree(const Terms *facts, int offset);
json_t *formula_tree_at(const Formula *formula, int offset);

json_t *formula_tree(const Formula *formula);
json_t *clause_tree(const Clause *clause, int parameters);
json_t *theory_tree(const Theory *theory);
json_t *entailment_tree(const FlatEntailment *entailment);
