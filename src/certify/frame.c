#include "certify/frame.h"

// Names the variables of a branch by those of a conclusion.
typedef struct {
  Branch *branch;
  Theory *theory;
  Clause product;
  TermMap names;
  Terms *witnesses;
} Framer;

static Term name_variable(void *context, Term variable) {
  Framer *framer = context;
  Term name = term_map_get(&framer->names, variable);
  if (name) return name;
  name = theory_variable(framer->theory, term_node(variable)->sort,
                         framer->product.variable_count++, false);
  term_map_set(framer->branch->arena, &framer->names, variable, name);
  vec_push(framer->branch->arena, framer->witnesses, variable);
  return name;
}

static void add_fact(Framer *framer, Term fact) {
  if (fact != TERM_TRUE) vec_push(framer->theory->arena, &framer->product.body.facts, fact);
}

// `own` has the conclusion's variables that occur, and `values` what they are on the branch.
static void relate_variables(Framer *framer, const Terms *own, const Terms *values) {
  for (int i = 0; i < own->count; i++) {
    Term value = values->items[i];
    if (own->items[i] != TERM_ZERO && term_is_variable(value) &&
        !term_map_get(&framer->names, value))
      term_map_set(framer->branch->arena, &framer->names, value, own->items[i]);
  }
  for (int i = 0; i < own->count; i++)
    if (own->items[i] != TERM_ZERO)
      add_fact(framer,
               term_eq(own->items[i], term_rewrite(values->items[i], name_variable, framer)));
}

int frame_conclude(Branch *branch, const FlatEntailment *entailment, const Term *variables,
                   Terms *witnesses, FlatEntailment *framed) {
  Theory *theory = entailment->theory;
  const Clause *conclusion = entailment->conclusions.items;
  Framer framer = {branch,
                   theory,
                   {formula_copy(theory->arena, &conclusion->body), conclusion->variable_count},
                   .witnesses = witnesses};
  Terms values = {0};
  for (int i = 0; i < entailment->variable_count; i++)
    vec_push(branch->arena, &values, variables[i]);
  vec_each (witness, witnesses) vec_push(branch->arena, &values, *witness);
  vec_unshare(branch->arena, witnesses);
  Sequent both = {entailment->premise, conclusion->body, .variable_count = values.count};
  Terms own = sequent_universals(branch->arena, &both);
  relate_variables(&framer, &own, &values);

  const Formula *left = &branch->sequent.left;
  vec_each (fact, &left->facts) add_fact(&framer, term_rewrite(*fact, name_variable, &framer));
  for (int i = 0; i < left->atoms.count; i++) {
    const Atom *atom = &left->atoms.items[i];
    if (atom->is_framed) continue;
    Term *arguments = arena_array(theory->arena, Term, atom->symbol->arity);
    for (int j = 0; j < atom->symbol->arity; j++)
      arguments[j] = term_rewrite(atom->arguments[j], name_variable, &framer);
    vec_push(theory->arena, &framer.product.body.atoms,
             (Atom){.symbol = atom->symbol, .arguments = arguments});
    branch_write(branch, tree_make("Frame", "i", branch->labels.items[i]));
  }
  vec_push(theory->arena, &framed->conclusions, framer.product);
  return framed->conclusions.count - 1;
}
