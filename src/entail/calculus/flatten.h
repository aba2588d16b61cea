// Between symbolic heaps and their flat encoding. kernel/decide.h says which heaps have one.
#pragma once

#include "entail/calculus/sequent.h"
#include "entail/derivation.h"

// States that `left` entails one of the choices, and adds the symbols for it to an empty theory.
// The slots are those of `left`, then those of the choices that match none. Returns what stands in
// the way, or NULL. `origins` gets the variable of `left` for each number.
const char *sequent_flatten(Theory *theory, const Heap *left, const Entailment *choices, int count,
                            Sequent *statement, Terms *origins);

// Adds the atom to a heap, with `arguments` in place of its own.
void heap_add_atom(Arena *arena, const Theory *theory, Heap *heap, const Symbol *symbol,
                   const Term *arguments);

// The atoms of a formula that are not framed, its facts and the slots. Variables are renamed as
// `names` says; those that it lacks get new names, which are added to it.
Heap formula_raise(Arena *arena, const Theory *theory, const Formula *formula, const Terms *slots,
                   TermMap *names);
