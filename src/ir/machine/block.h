// Blocks: their lifetimes and their addresses.
#pragma once

#include "ir/machine/machine.h"

// One byte of the program's memory.
typedef union {
  struct {
    uint8_t bits;
    uint8_t undefined;
    uint8_t unread; // the undefined bits whose value is not yet chosen
    uint8_t flags;
    int block; // of the address that this is a byte of; but see CELL_UNBOUNDED
  };
  uint64_t word;
} Cell;

enum {
  CELL_CAST = 1,
  // Part of a number that is too large for its storage. The `block` fields of the first four cells
  // hold the Num, and the flags tell which of the cells this one is.
  CELL_UNBOUNDED = 2,
  CELL_LAST = 4,
  CELL_INDEX_SHIFT = 4,
};

typedef enum {
  BLOCK_HEAP,     // `index` is one more than its place among the input's blocks, or 0
  BLOCK_LOCAL,    // `index` is the depth of its frame
  BLOCK_GLOBAL,   // `index` into the program's
  BLOCK_FUNCTION, // likewise
  BLOCK_CALLBACK,
  BLOCK_ARGUMENTS, // of main
} BlockKind;

typedef VEC(uint64_t) Addresses;

struct Block {
  BlockKind kind;
  int id, index;
  bool is_live;
  bool is_exposed;  // the program has seen its address, and so can come back to it from a number
  bool is_hidden;   // its address went into a number with no provenance, which may still reach it
  bool is_pending;  // a global that does not have its contents yet
  bool is_constant; // only an initializer may write it
  bool is_let_go;   // of the input, but not held by the caller: see leaks_let_go
  uint64_t address;
  int64_t size;
  const char *name; // may be NULL
  Place birth;
  Position death;
  Addresses *vacancies; // where its address goes when it dies

  // See pages.h.
  Cell background;
  Cell *recent;
  int64_t recent_index;
  GHashTable *pages;
  uint64_t hash;

  // See walk.h.
  int walk, walk_order;
};

void blocks_start(Machine *machine);
void blocks_finish(Machine *machine);

static inline Block *block_at(const Machine *machine, int id) {
  return machine->memory.blocks.items[id];
}

static inline Value block_pointer(const Block *block) {
  return (Value){.number = num_unsigned(block->address), .block = block->id};
}

// Whether the address is in the block or just past it.
static inline bool block_spans(const Block *block, Num address) {
  return address.word >= block->address && address.word <= block->address + (uint64_t)block->size;
}

// A live block, undefined if it is on the heap or the stack and otherwise zero. NULL if there is
// no room for it among the addresses.
Block *block_try_new(Machine *machine, BlockKind kind, Num size);

// Stops the run if there is no room.
Block *block_new(Machine *machine, BlockKind kind, Num size);

void block_end(Machine *machine, Block *block);

Block *block_of_global(Machine *machine, int index);
Block *block_of_function(Machine *machine, int index);

// Both do nothing for NO_BLOCK. A hidden block is exposed too.
void block_expose(Machine *machine, int id);
void block_hide(Machine *machine, int id);

// The block that a pointer points into, or NULL. That of a pointer which has been a number is the
// exposed live block at its address, if there is one.
Block *block_of_cast_pointer(const Machine *machine, const Value *pointer);
static inline Block *block_of_pointer(const Machine *machine, const Value *pointer) {
  if (pointer->block && !pointer->is_cast) return block_at(machine, pointer->block);
  return block_of_cast_pointer(machine, pointer);
}
