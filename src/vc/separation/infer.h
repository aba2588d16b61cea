// Guesses at what a loop's invariant leaves unsaid. The loop is checked with them as if they had
// been written, so a wrong one only fails.
#pragma once

#include "vc/separation/executor.h"

// A loop of an activation, and the state in which it is entered.
typedef struct {
  Executor *executor;
  const Activation *activation;
  const Loop *loop;
  const SepState *state;
} LoopEntry;

typedef struct {
  SepFormula formula;
  const char *text;
} GuessedShape;
typedef VEC(GuessedShape) GuessedShapes;

// In each, some of the pointers that the loop moves have structures of their own, and some of those
// are holes in the structures at which they started.
GuessedShapes infer_shapes(const LoopEntry *entry);

// A value that may be the same at the head of every round.
typedef struct {
  FoTerm *term;  // of the invariant's names and the registers
  FoTerms bound; // it is so whatever these are
  const char *text;
} Quantity;
typedef VEC(Quantity) Quantities;

// Concatenations of the invariant's sequences; and for each function that the contract applies to a
// collection, its value or its total, alone or with a counter.
Quantities infer_quantities(const LoopEntry *entry, FoTerms names);
