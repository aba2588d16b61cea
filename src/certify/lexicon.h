// The records and predicates of a program's annotations as one theory, and each annotation as
// clauses over it.
#pragma once

#include "certify/exclusive_or.h"

// What is kept of the integers in annotations. Dropping some leaves a weaker formula, which is then
// what Coq checks.
typedef enum {
  NUMBERS_NONE,
  NUMBERS_CONSTANT, // values that are constants
  NUMBERS_LINEAR,   // all values, sizes, and the facts that are not about the ranges of types
} Numbers;

typedef VEC(Field) Fields;

// A kind of cell. Its fields are the scalars of a type that do not overlap.
typedef struct {
  const Layout *layout;
  Fields fields;
  bool is_borrowed; // some annotation has one that need not be from malloc
} RecordKind;

typedef struct {
  Predicate predicate; // its rules are the cases
  Clauses *clauses;
} Pledged;

typedef struct {
  const Predicate *original, *copy;
} PredicateCopy;

typedef struct {
  Theory *theory;
  Numbers numbers;
  PairReading reading;   // a field's second half lies one object further on
  VEC(RecordKind) kinds; // a kind's number is that of its symbol
  VEC(PredicateCopy) predicates;
  VEC(Pledged) pledged;
  const char *obstacle; // why the annotations cannot be written, or NULL
} Lexicon;

Lexicon lexicon_new(Arena *arena, Numbers numbers);

// The number of the kind for objects of that type.
int lexicon_kind(Lexicon *lexicon, const Layout *layout);

// The number of the field that is such a scalar at that offset, or -1.
int lexicon_field(const Lexicon *lexicon, int kind, int64_t offset, Scalar type);

// Has lexicon_finish add to `clauses` one for each heap, about its first slots.
void lexicon_pledge(Lexicon *lexicon, const Heaps *cases, const Holders *about, Clauses *clauses);

// Fills in the theory and the pledged clauses. Returns what stands in the way, or NULL.
const char *lexicon_finish(Lexicon *lexicon);

static inline Sort scalar_sort(Scalar type) {
  return type.kind == SCALAR_POINTER ? SORT_POINTER : SORT_INTEGER;
}
