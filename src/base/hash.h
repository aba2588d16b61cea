// Hashing of words, for tables that live in memory.
#pragma once

#include <stdint.h>

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 29;
}
