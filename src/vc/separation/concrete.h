// Whether a formula holds of a concrete heap. This shares nothing with symbolic matching but the
// formulas, so each checks the other.
#pragma once

#include "vc/separation/evaluate.h"

typedef VEC(Num) SepAddresses;

typedef enum {
  SEP_ANY_PART,   // other memory may be left
  SEP_ALL_BLOCKS, // but none of the blocks that may be freed
  SEP_ALL_BYTES,  // or no byte of the heap
} SepCoverage;

typedef struct {
  SepWorld world;        // `now` is the heap
  SepAddresses freeable; // the blocks that a formula may call `heap`
  SepCoverage coverage;
} SepHeap;

typedef struct {
  Truth truth;
  SepAddresses blocks;     // if it holds: those that it calls `heap`
  const SepOrigin *origin; // if not: the part that failed in the match that came furthest
  SepBindings bindings;    // and the values there
} SepAnswer;

// The formula's names that the world does not bind are existential.
SepAnswer sep_holds(const SepHeap *heap, const SepFormula *formula);
