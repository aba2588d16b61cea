// Reasoning about exclusive or: Gaussian elimination on a heap's facts of kind TERM_PARITY.
#pragma once

#include "logic/heap.h"

// Each variable that the facts determine, as the exclusive or of others that they leave free.
typedef struct {
  Arena *arena;
  TermMap solved;
} Parities;

Parities parities_solve(Arena *arena, const Terms *facts);

// The exclusive or of the variables with odd coefficients, as a sum of free variables. Two sums
// have the same form exactly if the facts make them equal.
Term parities_form(const Parities *parities, Term sum);

// Adds that a form is 0, by solving for its newest variable.
void parities_add(Parities *parities, Term form);

static inline Term form_newest(Term form) {
  return term_node(form)->monomials[term_node(form)->count - 1].variable;
}

// Makes one variable of all that the parity facts make equal. False if no model is left.
bool heap_merge_parities(Arena *arena, Heap *heap);

// A variable or 0 that equals the exclusive or, which is added with its definition if need be.
Term heap_name_parity(Arena *arena, Heap *heap, Term sum);

bool facts_imply_parity(const Terms *facts, Term parity);

// Whether a fact of the heap, or of a predicate that it uses, is about exclusive or.
bool heap_has_parity(const Heap *heap);
