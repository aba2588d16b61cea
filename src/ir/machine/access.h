// Checks each use of a pointer, and words the memory faults.
#pragma once

#include "ir/machine/memory.h"

typedef enum {
  ACCESS_READ,
  ACCESS_VOLATILE_READ, // does not look at the contents
  ACCESS_WRITE,
} Access;

// Where the `size` bytes at `pointer` + `offset` are; or the run stops. `text` is the pointer as
// written, or NULL.
Location access_bytes(Machine *machine, Access access, const Value *pointer, int64_t offset,
                      int64_t size, const char *text);

// IR_INDEX.
void access_check_index(Machine *machine, const Instruction *check, Num index, Num length);

// Stops the run if two ranges of bytes overlap.
void access_check_apart(Machine *machine, Location a, int64_t a_size, Location b, int64_t b_size);

// The live heap block that starts at `pointer`, or NULL for the null pointer; or the run stops.
Block *access_to_free(Machine *machine, const Value *pointer, const char *text);

// The function or callback at `pointer`; or the run stops.
const Block *access_to_call(Machine *machine, const Value *pointer, const char *text);
