// Parts of a sequent, restated as lemmas in variables of their own.
#pragma once

#include "entail/search/subgoal.h"

// A statement, and the rule by which it would serve the sequent that it comes from.
typedef struct {
  Sequent statement;
  Inference use; // all but the number of the lemma
} Conjecture;

// The statement that some atoms on the left entail some on the right. It has no facts and nothing
// absent. `names` gets the new name of each variable.
Conjecture conjecture_of_atoms(Seeker *seeker, const Sequent *sequent, Ints atoms, Ints targets,
                               TermMap *names);

// Gives names to the variables of a term that have none.
void conjecture_name_variables(Seeker *seeker, Conjecture *conjecture, Term term, TermMap *names);

// Adds the facts of either side that are only about variables with names.
void conjecture_add_facts(Seeker *seeker, Conjecture *conjecture, const Sequent *sequent,
                          const TermMap *names);

// A new universal variable of the statement, which stands for `value` in its use.
Term conjecture_add_variable(Seeker *seeker, Conjecture *conjecture, Sort sort, Term value);

// Disjoint sets of numbers; `parents` starts out zeroed.
int partition_find(int *parents, int member);
void partition_merge(int *parents, int a, int b);
