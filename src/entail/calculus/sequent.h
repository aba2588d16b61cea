// Sequents, and what evidently follows from their left-hand sides.
#pragma once

#include "entail/calculus/formula.h"

typedef struct {
  Term variable, value;
} Replacement;

typedef VEC(Replacement) Replacements;

// For all values of the universal variables, and all disjoint heaps for the atoms on the left: if
// the facts on the left hold and no `absent` term is an address in those heaps, then the heap of
// the atoms that are not framed satisfies `right`, for some values of the existential variables.
typedef struct {
  Formula left, right;
  Terms absent;
  Terms slots;            // no part of the meaning: terms that are followed through substitutions
  Replacements *replaced; // nor is this: if not NULL, it gets each substitution on the left
  int variable_count;
  bool is_open;      // `right` need only describe a part of the heap
  bool has_progress; // a record has been framed since the lemma began
} Sequent;

Sequent sequent_copy(Arena *arena, const Sequent *sequent);

// Likewise, but the copy does not depend on any other arena.
Sequent sequent_keep(Arena *arena, const Sequent *sequent);

// Each universal variable that it mentions, at the index of its number; elsewhere 0.
Terms sequent_universals(Arena *arena, const Sequent *sequent);

// The sequent from which the proof of a statement starts.
Sequent sequent_start(Arena *arena, const Sequent *statement);

// To be called after adding to the left. Gives the atoms from `first_new` on what their summaries
// always say, then substitutes equations away and removes trivial facts.
void sequent_absorb(Arena *arena, Sequent *sequent, int first_new);

// Likewise after adding to the right, where only existential variables are replaced.
void sequent_absorb_right(Arena *arena, Sequent *sequent);

// The atom on the left that is known to allocate the term, or -1.
int sequent_owner(const Sequent *sequent, Term address);

// Whether it does so in some case of its summary.
bool atom_may_allocate(const Atom *atom, Term address);

// Whether the left allocates 0 or an absent term, or allocates twice.
bool sequent_allocations_clash(const Sequent *sequent);

// The next three are true only if it is so in every model of the left-hand side.
bool sequent_is_inconsistent(const Sequent *sequent);
bool sequent_implies(const Sequent *sequent, Term fact);

// Whether the term is no address in the heaps of the atoms that `inside` marks.
bool sequent_is_outside(const Sequent *sequent, Term address, const bool *inside);

// True only if the atom on the left cannot be in that situation.
bool sequent_excludes(const Sequent *sequent, int atom, const Situation *situation);

// Assumes that the atom is in that situation.
void sequent_decide(Arena *arena, Sequent *sequent, int atom, const Situation *situation);
