// A folder of entries, each a file that is named by its key and ends in its own checksum. An entry
// appears whole or not at all, so runs share the folder without locks.
#pragma once

#include "driver/project/digest.h"

typedef struct {
  const char *folder; // NULL if nothing is to be kept
  Digest build;       // of this Surefoot, whose entries no other build can find
} Cache;

// Makes the folder if need be. Returns why it must not be used, or NULL. One that cannot be
// written is no error: it stores nothing.
const char *cache_open(Arena *arena, const char *folder, Cache *cache);

// Starts the key of an entry of that kind.
GChecksum *cache_key_start(const Cache *cache, const char *kind);

// NULL if the entry is absent or damaged. The caller frees it with g_free.
char *cache_read(const Cache *cache, const Digest *key, size_t *size);

// False if the entry could not be stored, as on a full disk.
bool cache_write(const Cache *cache, const Digest *key, const void *bytes, size_t size);

void cache_remove(const Cache *cache, const Digest *key);

// At most once a day, removes the entries that have been neither read nor written for a month.
void cache_prune(const Cache *cache);
