// Finds the blocks that can be reached from some roots. One walk is under way at a time.
#pragma once

#include "ir/machine/block.h"

typedef struct {
  Machine *machine;
  GPtrArray *reached; // blocks, in the order in which they were found
  GByteArray *record; // may be NULL
  int64_t cell_count;
} Walk;

// `record`, if given, receives all that the walk sees, with blocks numbered in the order found. Two
// walks leave equal records only if what they reached is the same in all but the blocks' ids.
Walk walk_start(Machine *machine, GByteArray *record);

// These add roots.
void walk_block(Walk *walk, int id);
void walk_value(Walk *walk, const Value *value);
void walk_blocks(Walk *walk, const Ints *ids);

// Follows the pointers in each block that was reached.
void walk_finish(Walk *walk);

// For the last walk.
static inline bool walk_reached(const Machine *machine, const Block *block) {
  return block->walk == machine->memory.walk_count;
}

// Now and then, frees the ids of the dead blocks that no register or live block points to.
void walk_recycle_dead_blocks(Machine *machine);
