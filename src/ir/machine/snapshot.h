// The memory of a run as a picture.
#pragma once

#include "ir/machine/machine.h"
#include "logic/picture.h"

// What lasts from one picture to the next.
typedef struct {
  Arena *arena;
  GHashTable *numbers, *layouts; // of heap blocks, by id
} Snapshots;

// Shows the variables of `frame` (which may be NULL) that `is_set` marks by register, the globals
// in use, and the first few blocks: those that they reach, and then the other live ones.
Picture snapshot_take(Snapshots *snapshots, Machine *machine, const Frame *frame,
                      const bool *is_set);
