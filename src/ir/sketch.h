// Formulas in the terms that a language's user would write, for invariants that are inferred.
#pragma once

#include "ir/specification.h"

// A predicate that the language offers. Its first parameter is the root.
typedef struct {
  const char *name;
  Strings fields; // that it is used at, if they need to be said
  Terms parameters;
  const WrittenFormula *formula;
} Shape;

typedef struct {
  const Shape *shape;
  Term arguments[MAX_ARITY];
} ShapeUse;

// Records, facts and shapes; or, if there are sides, a conditional of two sketches.
typedef struct Sketch {
  Heap heap;
  VEC(ShapeUse) uses;
  Term condition;
  const struct Sketch *sides[2];
} Sketch;

// `variables` stand for the function's registers, and any others are existential.
struct Vocabulary {
  VEC(Shape) shapes;
  const char *(*write)(Arena *arena, const Function *function, const Terms *variables,
                       const Sketch *sketch);
};
