// What a proof has, as the text of annotations that `check` reads back.
#pragma once

#include "kernel/check.h"

typedef struct {
  const char *name, *text; // no text if the source already defines it
} Definition;

// The predicates of one program's annotations, each under a name of its own.
typedef struct {
  Arena *arena;
  VEC(Definition) definitions;
} Glossary;

typedef struct {
  const char
      *text; // of the clauses, with a newline between their disjuncts; NULL if there are none
  Ints definitions; // of the glossary that it needs, those that others need first
} Annotation;

// What a postcondition says: all that is known, only its shapes, or the precondition again.
typedef enum { PROMISE_ALL, PROMISE_SHAPES, PROMISE_PRECONDITION } Promise;

// From the proofs' normalised postconditions. If `uses` is given, from all that those proofs and
// these know of the function, which is longer to read and more often enough for its callers.
Annotation annotate_contract(Glossary *glossary, const Proofs *cases, const Proofs *uses,
                             Promise promise);

// Of a loop of the proofs' function.
Annotation annotate_loop(Glossary *glossary, const Proofs *cases, const Loop *loop);
