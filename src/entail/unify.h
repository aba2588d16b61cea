// Unknowns that stand for the existential variables of a goal, bound by unification and unbound on
// backtracking.
#pragma once

#include "logic/heap.h"

typedef struct {
  Arena *arena;
  Terms pool[2]; // reused between proofs, so that the terms made of them are too; by sort
  Terms values[2];
  int used[2];
  Terms trail;
} Unifier;

typedef struct {
  int used[2], trail;
} UnifierMark;

Term unifier_unknown(Unifier *unifier, Sort sort);

UnifierMark unifier_mark(const Unifier *unifier);
void unifier_undo(Unifier *unifier, UnifierMark mark);

Term unifier_resolve(Unifier *unifier, Term term);

// Whether a resolved term still has an unknown.
bool term_is_open(Term term);

// Binds unknowns so that the heap implies that the sums are equal.
bool unifier_unify(Unifier *unifier, const Heap *heap, Term a, Term b);

// Binds every unknown that is still free to 0.
void unifier_close(Unifier *unifier);
