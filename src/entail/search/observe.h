// What can be learnt from watching the right-hand side being evaluated on samples.
#pragma once

#include "entail/search/excerpt.h"

// Equations between existential variables and terms on the left, or each other, that held in
// every sample.
Terms sequent_guess_witnesses(Seeker *seeker, const Sequent *sequent);

// Finds the smallest group of atoms on the left that, in a sample, make up a group on the right.
// False if that group is everything.
bool sequent_find_part(Seeker *seeker, const Sequent *sequent, Ints *atoms, Ints *targets);
