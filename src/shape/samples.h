// Heaps that a function builds, seen on a few random runs, as graphs of blocks.
#pragma once

#include "kernel/proof.h"

// Blocks of one size and type.
typedef struct {
  Term size; // TERM_NONE if it is not a constant
  const Layout *layout;
  VEC(Cell) fields; // each place where some block has a cell
  bool is_text;     // strings of any length, which have no fields
} Kind;

typedef struct Block Block;

// What one field of a block holds.
typedef struct {
  Value value;
  Block *target; // if it points into a block of the sample
} Content;

struct Block {
  int sample, kind;
  const Chunk *chunk;
  Content *contents; // by field of its kind
  bool is_named;     // a variable points to it, so it may be half built
  bool is_element;   // one of the pointers of an array points to it
  Block *owner;      // left for the user of the samples
};

typedef struct {
  VEC(Kind) kinds;
  VEC(Block *) blocks; // of all samples; a block points only to those of its own
  Term largest_block;  // that malloc gives; TERM_NONE if it never fails
} Samples;

Samples samples_take(Arena *arena, const Task *task);
