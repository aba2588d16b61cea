// Values as bytes in memory, little-endian. Each range must be inside its block: see access.h.
#pragma once

#include "ir/machine/block.h"

typedef struct {
  Block *block;
  int64_t offset;
} Location;

// The current instruction chooses the undefined bits that were not read before.
Value memory_load(Machine *machine, Location location, int shift, Scalar type);

void memory_store(Machine *machine, Location location, int shift, Scalar type, const Value *value);

// Undefined bits that were not read before become 0 in both places, and stay undefined.
void memory_copy(Machine *machine, Location target, Location source, int64_t size);

void memory_fill(Machine *machine, Location target, const Value *byte, int64_t size);
