// Exclusive or in a language that has only linear sums. Each register and field becomes a pair, and
// stands for the exclusive or of its halves. A plain value has 0 as its second half.
#pragma once

#include "certify/heap_program.h"

// How a field that an annotation gives as `a ^ b` may be held.
typedef enum {
  PAIRS_NONE,      // not at all, and values have one half
  PAIRS_ORDERED,   // as (a, b)
  PAIRS_UNORDERED, // as (a, b) or (b, a), which reversing a list needs
} Pairs;

// Of values, or of registers.
typedef struct {
  Term halves[2];
} Pair;

// Appends code after which the registers of `pair` hold a plain value, which is the same one if
// either half was 0 or they were equal, and otherwise any.
void pair_emit_plain(Arena *arena, Routine *routine, Position position, Pair pair);

// Appends code that gives the registers of `result` the value a ^ b where two halves can hold that,
// and otherwise any. The operands do not mention those registers.
void pair_emit_xor(Arena *arena, Routine *routine, Position position, Pair result, Pair a, Pair b);

// For the annotations of one program, which has one kind of cell.
typedef struct {
  Pairs pairs;
  bool has_xor;             // one was met, in an annotation or in code
  const Predicate **either; // by field: the predicate for a cell with its halves in either order
} PairReading;

// `kept` is `original` without its facts of parity, and each of its chunks has second halves after
// the first, which this fills in. False if a fact of parity does not just give the value of a field
// from two others.
bool pairs_fill(Arena *arena, PairReading *reading, const Heap *original, Heap *kept);
